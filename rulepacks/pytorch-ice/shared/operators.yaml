define:
  custom_operators: "[]"
