"""Finding targets and files, parsing them, and running queries."""
