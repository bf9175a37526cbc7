id: missing-name
title: Every name of PyTorch's that the backend uses exists
severity: fail
checks:
  - id: cpp
    each: name in missing_cpp_names for place in name.places
    one_for: name.name
    evidence: "{cpp_is_gone(name.entry)}"

  - id: python
    where: unknown("Python is not checked yet")
    evidence: unchecked
