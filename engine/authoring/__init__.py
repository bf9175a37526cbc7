"""Tools for people who write rules: new files, facts, explanations and tests."""
