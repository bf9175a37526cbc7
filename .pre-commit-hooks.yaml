- id: rulecheck
  name: rulecheck
  description: Reviews each target that holds a changed file, once.
  entry: rulecheck --changed
  language: python
  # In parallel batches, two files of one target would have it reviewed twice.
  require_serial: true
- id: rulecheck-test
  name: rulecheck test
  description: Runs the rule tests of each pack whose files have changed.
  entry: rulecheck test --changed
  language: python
  files: (?i)\.(ya?ml|toml)(\.base)?$
  require_serial: true
