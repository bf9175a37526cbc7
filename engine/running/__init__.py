"""Shares work among processes, and runs probes."""
