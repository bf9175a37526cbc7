define:
  uncovered_hooks: "[]"
