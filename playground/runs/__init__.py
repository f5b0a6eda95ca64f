"""Worker processes, the queue, and whose run is whose. No Streamlit."""
