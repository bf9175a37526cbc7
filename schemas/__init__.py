"""JSON Schemas of the files that rulecheck reads and writes."""
