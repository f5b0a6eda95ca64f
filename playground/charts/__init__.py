"""Data in, figure or HTML out. No Streamlit."""
