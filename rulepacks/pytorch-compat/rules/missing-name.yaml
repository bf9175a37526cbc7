id: missing-name
title: Every name of PyTorch's that the backend uses exists
severity: fail
checks:
  - id: cpp
    where: unknown("C++ is not checked yet")
    evidence: unchecked

  - id: python
    where: unknown("Python is not checked yet")
    evidence: unchecked
