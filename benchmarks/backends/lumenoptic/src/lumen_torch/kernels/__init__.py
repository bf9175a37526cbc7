"""Importing a module here queues its kernels in table."""
