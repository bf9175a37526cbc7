"""Runs the probe scripts of a pack in child processes. Only `--run` reaches this package."""
