id: wrapper-imports
title: The conversion defines what wrapper.py imports from it
rationale: Otherwise wrapper.py fails when it is run, and its launches say nothing about the kernel that is reviewed.
applies: is_conversion and wrapper_file != none and known(kernels) and len(kernels) > 0
skipped: there is no wrapper.py beside a converted kernel
each: name in names_taken_from(target.main)
let:
  module: python_module(target.main)
  may_be_defined: name.text.startswith("__") or module.is_open or module.member(name.text) != none
where: not may_be_defined
evidence: wrapper.py takes `{name.text}` from {target.main.name}, which does not define it.
fix: Use {listed(kernels)}, or rename the kernel.
examined: "{plural(sites, 'imported name')}"
tests:
  - {name: the kernel's own name, sample: row_sum, status: PASS}
  - name: another name
    sample: row_sum
    edit: [[wrapper.py, import row_sum, "import row_sum_spyre as row_sum  # expect: fail"]]
    says: "`row_sum_spyre`"
  - name: another name, through the module
    sample: row_sum
    edit:
      - [wrapper.py, from .spyre import row_sum, from . import spyre]
      - [wrapper.py, "row_sum[(32,)](x, out, M, N, BM=16, BN=64)", "spyre.total[(32,)](x, out, M, N)  # expect: fail"]
