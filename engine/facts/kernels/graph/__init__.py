"""Typed nodes, and the interpreter that builds them from a kernel's source."""
