format: 1
name: pytorch-compat
version: 1.0.0
description: Lists what a release of PyTorch breaks in an accelerator backend.
use: [pytorch]

require:
  - that: release_fault(stored_releases) == none
    otherwise: "{release_fault(stored_releases)}"
  - that: not is_pytorch_tree and target.file("torch/include/c10/core/DispatchKey.h") == none
    otherwise: >-
      {target} is a PyTorch tree, which is built against its own headers and modules, so no release can break it.
      To check a backend against this tree, give the tree with --pytorch-source.
  - that: uses_pytorch
    otherwise: >-
      {target} has no code that uses PyTorch. Looked, outside tests, docs and vendored code, for an import of torch or
      torchgen, an include of one of PyTorch's headers, and C++ that names at::, c10:: or torch::.

define:
  uses_pytorch: >-
    any(file.search(r"^[ \t]*(?:from\s+|import\s+(?:.*,\s*)?)torch(?:gen)?\b") for file in source.containing("torch", "python"))
    or any(file.search(r"^[ \t]*#[ \t]*include[ \t]*[<\"](?:ATen|c10d?|torch)/|\b(?:at|c10|torch)::|\bTORCH_LIBRARY")
           for file in source.containing(["ATen/", "c10", "torch", "at::", "TORCH_LIBRARY"], "cpp"))
    or has_compiled_core

sections:
  - {id: rules, title: Compatibility}

metadata:
  pytorch_version: target_release
  headline: f"Against PyTorch {target_release}" + (f", from {param.pytorch_source}" if param.pytorch_source else "")
  notices: >-
    [f"Submodules that are not checked out were not read: {listed(absent_submodules, 4)}."] if absent_submodules else []

verdicts: {pass: PASS, fail: FAIL, undecided: UNDECIDED}
