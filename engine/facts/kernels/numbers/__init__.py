"""Whole numbers as terms, and the operators on numbers and terms."""
