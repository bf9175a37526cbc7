"""The built-in packs."""

# The packs that have no rules, and are there for others to `use`.
LIBRARIES = ("pytorch", "triton")
