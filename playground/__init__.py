"""The Streamlit app and the command line, over the engine in `core`."""
