"""Finds the targets of each job and reviews them, in one process or several, with or without probes."""
