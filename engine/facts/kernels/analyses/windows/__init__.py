"""Accesses through pointers, read as blocks of tensors. `addresses` finds the axes, and `reader` puts them in words."""
