"""A small Connect 4 engine in Python, for trials of the gate."""
