"""Edits from findings: works out each cure, and applies those that hold up."""
