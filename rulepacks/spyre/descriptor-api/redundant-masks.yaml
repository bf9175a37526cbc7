id: redundant-tail-mask
title: No mask writes zero over zero
severity: warn
rationale: A descriptor load already fills lanes past the edge with zero, so the mask only costs work.
each: kernel in kernels for select in kernel.idle_selects
where: any(side.constant == 0 for side in select.operands[1:])
evidence: This select writes 0 past the tensor's edge, where the lanes already hold 0.
fix: Remove it.
examined: no select repeats what a load has done
