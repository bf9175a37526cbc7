id: loop-scope
title: No name outlives the loop that first bound it
rationale: Triton rejects such a read, because the loop may not run at all. Only `tl.static_range` is exempt.
each: kernel in kernels for read in kernel.escapes
once_per: "[kernel, read.name, read.loop.node.line]"
evidence: "`{read.name}` is first bound inside the loop on line {read.loop.node.line}, and read here after it. Triton will not compile this."
fix: Give `{read.name}` a value before the loop.
examined: "{plural([loop for kernel in kernels for loop in kernel.loops], 'loop')}"
tests:
  - {name: an accumulator bound before its loop, sample: row_sum, status: PASS}
  - name: a tile read after the loop that loads it
    sample: row_sum
    edit: [["[band * BM], total)", "[band * BM], total + tl.sum(x, axis=1))  # expect: fail"]]
  - name: an unrolled loop
    sample: row_sum
    edit: [["range(0, N, BN)", "tl.static_range(0, 256, BN)"], ["[band * BM], total)", "[band * BM], tl.sum(x, axis=1))"]]
    status: PASS
