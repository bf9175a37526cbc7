"""Evaluates the Python code that launches kernels, without running it."""
