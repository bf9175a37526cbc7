"""Facts about files that hold data or prose."""
