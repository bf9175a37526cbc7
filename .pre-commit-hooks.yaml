- id: rulecheck
  name: rulecheck
  description: Reviews each target that holds a changed file, once.
  entry: rulecheck --changed
  language: python
  # In parallel batches, two files of one target would have it reviewed twice.
  require_serial: true
