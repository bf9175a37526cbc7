id: deprecated
title: Nothing that the backend uses is deprecated
severity: warn
checks:
  - id: cpp
    each: name in deprecated_cpp for place in name.places
    one_for: name.name
    evidence: "`{name.name}` is deprecated in PyTorch {target_release}. {name.advice}"

  - id: python
    where: unknown("Python is not checked yet")
    evidence: unchecked
