id: defined-names
title: Every name is bound before it is read
rationale: Triton resolves names when it compiles a kernel, and stops at one that it cannot find.
each: kernel in kernels for read in kernel.undefined
where: any(launch.reaches(read) for launch in kernel.launches)
evidence: "`{read}` is read here, and nothing has bound it. Triton will not compile this."
fix: Assign `{read}` first, or make it a parameter.
examined: "{plural(kernels, 'kernel')}"
once_per: "[kernel, read]"
explains: "`{read}` is not defined"
tests:
  - {name: names that are bound, sample: row_sum, status: PASS}
  - name: a misspelt name
    sample: row_sum
    edit: [["* share\n", "* shares  # expect: fail\n"]]
  - name: a branch that the launch turns off
    sample: row_sum
    edit: [["* share\n", "* (shares if BM == 1 else share)\n"]]
    status: PASS
