# What the rule `spyre-front-end` reads.
define:
  # A branch that cannot be worked out may be the very test for another target.
  is_compiled(kernel, step): >-
    len(launches_at(kernel, step)) > 0 and not any(guard.doubt and unknown(guard.doubt) for guard in step.guards)
  is_fp8(scalar): scalar.floating == true and scalar.bits == 8
  # The launcher made it, so the kernel has no line of its own for it.
  uses_host_descriptor(access): access.descriptor.base.kind == "parameter" and access.descriptor.node == access.node
  through_host_descriptors(kernel): >-
    [access for access in kernel.accesses if uses_host_descriptor(access) and is_compiled(kernel, access)]

  # The compiler drops a read that nothing uses. A position that a table gives is looked up by the first axis.
  grid_reads(kernel, launch): >-
    [{"op": op, "axis": 0 if op.arg("work_slices") else op.arg("axis").constant} for op in kernel.operations
     if op.kind in ["program_id", "program_count"] and launch.reaches(op)
     and not (op.result.doubt and unknown(op.result.doubt)) and kernel.readers(op.result, launch)]
  grid_rank(reads): max([-1] + [read.axis for read in reads]) + 1
  skipped_axes(reads): "[axis for axis in range(grid_rank(reads)) if not any(read.axis == axis for read in reads)]"
