id: deprecated
title: Nothing that the backend uses is deprecated
severity: warn
checks:
  - id: cpp
    each: name in deprecated_cpp for place in name.places
    one_for: name.name
    evidence: "`{name.name}` is deprecated in PyTorch {target_release}. {name.advice}"

  - id: python
    each: name in deprecated_python for place in name.places
    one_for: name.name
    evidence: "`{name.name}` is deprecated in PyTorch {target_release}. {name.advice if name.advice != 'deprecated' else ''}"
tests:
  - name: a Python function and class, with their replacements
    set: {pytorch_version: "2.13"}
    files:
      toy/amp.py: |
        import torch
        compiling = torch._utils.is_compiling()  # expect: warn
        scaler = torch.cuda.amp.GradScaler()  # expect: warn
        if torch.__version__ < "2.4":
            torch._utils.is_compiling()
    says: torch.compiler.is_compiling
  - name: a Python name before it was deprecated
    set: {pytorch_version: "2.3"}
    files: {toy/amp.py: "from torch._utils import is_compiling"}
