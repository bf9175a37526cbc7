"""A model of Triton and languages like it. Each layer imports only from those before it: see docs/architecture.md."""

ABBREVIATIONS = {"tl": "triton.language"}
