"""Tools for people who write rules: new files, facts, explanations and tests."""

from .. import facts

# These tools show every fact, not only those that a pack uses.
facts.load_all()
