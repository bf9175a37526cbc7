"""What a library offers to code that is built on it, read from its files or from a table of its releases."""
