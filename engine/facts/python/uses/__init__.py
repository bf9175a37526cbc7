"""The dotted names that Python code uses, and the guards around each use."""
