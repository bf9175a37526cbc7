"""Runs a pack's rules on one target. It imports no fact provider."""
