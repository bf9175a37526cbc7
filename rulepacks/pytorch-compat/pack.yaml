format: 1
name: pytorch-compat
version: 1.0.0
description: Lists what a release of PyTorch breaks in an accelerator backend.
use: [pytorch]

require:
  - that: release_fault == none
    otherwise: "{release_fault}"

sections:
  - {id: rules, title: Compatibility}

metadata:
  pytorch_version: target_release

verdicts: {pass: PASS, fail: FAIL, undecided: UNDECIDED}
