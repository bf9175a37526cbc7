"""Follows constants and functions through decorators, tables and loops, into the calls and tables that keep them."""
