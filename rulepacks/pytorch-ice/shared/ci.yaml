define:
  ci_relay: "[]"
