"""The rule language: reading packs, checking them, and evaluating their expressions."""
