"""Copies a pack into a project, and keeps the copy up to date without losing what was changed there."""
