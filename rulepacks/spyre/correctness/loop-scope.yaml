id: loop-scope
title: No name outlives the loop that first bound it
rationale: Triton rejects such a read, because the loop may not run at all. Only `tl.static_range` is exempt.
each: kernel in kernels for read in kernel.escapes
evidence: "`{read.name}` is first bound inside the loop on line {read.loop.node.line}, and read here after it. Triton will not compile this."
fix: Give `{read.name}` a value before the loop.
examined: "{plural([loop for kernel in kernels for loop in kernel.loops], 'loop')}"
