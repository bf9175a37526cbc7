id: deprecated
title: Nothing that the backend uses is deprecated
severity: warn
checks:
  - id: cpp
    where: unknown("C++ is not checked yet")
    evidence: unchecked

  - id: python
    where: unknown("Python is not checked yet")
    evidence: unchecked
