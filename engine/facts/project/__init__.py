"""Facts about a target as a project: its repository, its packaging and its tests."""
