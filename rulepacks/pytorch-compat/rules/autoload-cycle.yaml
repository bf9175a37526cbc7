id: autoload-cycle
title: The backend can be imported before `torch`
severity: warn
rationale: >-
  `import torch` loads each `torch.backends` entry point. If the entry's own module is what imports `torch`, the module is only
  half run, the entry is not there yet, and PyTorch raises "Failed to load the backend extension".
applies: version(target_release) >= [2, 5]
skipped: PyTorch loads no entry points before 2.5
each: entry in autoload_entries if entry.module and entry.attribute
let:
  name: first(entry.attribute.split("."))
  imports_of_torch: imports_before(python_source, entry.module, name, "torch")
  turns_autoload_off: >-
    any(setting.line < step.line for step in imports_of_torch
        for setting in step.file.search(r"^[^#\n]*[\"']TORCH_DEVICE_BACKEND_AUTOLOAD[\"']"))
where: imports_of_torch and not turns_autoload_off
at: first(imports_of_torch)
evidence: >-
  `{entry.module}` imports `torch`{f' (through {last(imports_of_torch).place})' if len(imports_of_torch) > 1 else ''} before it
  defines its entry point `{name}`, so `import {entry.module}` raises unless `torch` was imported first.
fix: Import `torch` inside `{name}`, or define `{name}` above this import.
examined: "{plural(sites, 'entry point')} examined"
tests:
  - name: torch comes first
    files:
      pyproject.toml: &project |
        [project.entry-points."torch.backends"]
        toy = "toy:start"
      toy/__init__.py: |
        import torch  # expect: warn
        def start(): pass
  - name: the entry is imported from a module that needs torch
    files:
      pyproject.toml: *project
      toy/__init__.py: "from .boot import start  # expect: warn"
      toy/boot.py: |
        from torch import nn
        def start(): pass
    says: through toy/boot.py:1
  - name: the entry comes first, and other imports do not run
    files:
      pyproject.toml: *project
      toy/__init__.py: |
        from typing import TYPE_CHECKING
        if TYPE_CHECKING:
            import torch
        def start():
            import torch
        import torch
  - name: autoloading is turned off first
    files:
      pyproject.toml: *project
      toy/__init__.py: |
        import os
        os.environ["TORCH_DEVICE_BACKEND_AUTOLOAD"] = "0"
        import torch
        def start(): pass
  - name: the entry is in a module of its own
    files:
      pyproject.toml: |
        [project.entry-points."torch.backends"]
        toy = "toy.boot:start"
      toy/__init__.py: import torch
      toy/boot.py: |
        import torch
        def start(): pass
