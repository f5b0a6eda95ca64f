"""Speed, memory and accuracy targets. Run each with `python -m benchmarks.NAME`."""
