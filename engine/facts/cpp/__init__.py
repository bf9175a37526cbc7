"""Facts about C++ source."""
