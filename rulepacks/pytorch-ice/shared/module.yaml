define:
  uncovered_module_apis: "[]"
