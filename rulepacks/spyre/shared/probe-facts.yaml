# What the probes are told about a kernel. Terms travel as text, and records as lists of pairs.
define:
  symbols_in(terms): unique([name for term in present(terms) for name in term.symbols])
  tensors_of(kernel): >-
    unique(present([access.tensor for access in kernel.accesses] + [each.tensor for each in kernel.descriptors]))
  loop_terms(kernel): "[term for loop in kernel.loops for term in [loop.start, loop.stop, loop.step]]"
  loaded_from(values): unique(present([each.access.tensor for value in present(values) for each in value.origins]))
  index_tensors(kernel): >-
    loaded_from([value for access in kernel.accesses for value in access.offsets + [access.indices]])

  shares_work(kernel): >-
    any(term.uses("program_id") for term in present(loop_terms(kernel))) and counts_programs(kernel)
    or any(loop.start.uses("program_id") for loop in kernel.loops if loop.start != none)
    or any(axis.offset.uses("program_id") and axis.offset.uses("program_count") for axis in kernel.axes)
    or any(guard.term.uses("program_id") and guard.term.uses("counter") for access in kernel.accesses for guard in access.guards)
  counts_programs(kernel): any(op.kind == "program_count" for op in kernel.operations)
  grid_axes(kernel): >-
    max([1] + [1 + number(digit) for op in kernel.operations if op.kind == "program_id"
               for digit in str(op.result.term).find_all("[012]")])

  # A block that the result must not depend on: it is no size, and it counts no axis that it does not tile.
  free_blocks(kernel): >-
    [name for name in symbols_in(blocks(kernel)) if name not in kernel.sizes
     if not any(axis.block == 1 and name in axis.offset.symbols and axis.access.writes and not axis.offset.uses("mod")
                and not axis.offset.uses("floor") for axis in kernel.axes)
     if not any(launch.follows_size(each.term) for launch in kernel.launches for each in kernel.parameters if each.name == name)]
  size_demands(kernel): >-
    [{"size": axis.extent, "bound": axis.block, "relation": relation}
     for axis in kernel.axes if axis.extent != none and axis.block != 1 for relation in ["multiple", "at_most"]
     if kernel.demands(relation, axis.extent, axis.block)
        or relation == "at_most" and axis.offset == 0 and kernel.is_compile_time(axis.extent) and not is_peeled(kernel, axis)]

  # A descriptor on `pointer + row * stride` is one row of a tensor with a further axis.
  view_of(kernel, descriptor):
    let:
      offset: descriptor.base_offset
      named: "[each.term for each in kernel.parameters if each.name in offset.symbols]"
      stride: "[term for term in named if offset.remainder(term) == 0]"
      rows: '[term for term in unique(offset.parts("symbol")) if term not in stride]'
      is_row: offset.uses("counter") and len(stride) == 1 and len(rows) == 1
    value: >-
      {"tensor": descriptor.tensor, "offset": 0 if is_row else offset,
       "shape": (rows if is_row else []) + descriptor.shape, "strides": (stride if is_row else []) + descriptor.strides,
       "block": ([1] if is_row else []) + descriptor.block}

  launch_facts(kernel, launch): >-
    {"values": [[each.name, launch.value(each)] for each in kernel.parameters if launch.value(each) != none],
     "formulas": [[each.name, launch.term(each.term)] for each in kernel.parameters if launch.term(each.term) != each.term],
     "defaults": [[part, launch.number(part)] for each in kernel.parameters for part in launch.term(each.term).parts("input")],
     "follow_sizes": [each.name for each in kernel.parameters if launch.follows_size(each.term)],
     "types": [[name, launch.type_of(name).name] for name in tensors_of(kernel) if launch.type_of(name)],
     "grid": [launch.term(extent) if launch.grows(extent) or launch.number(extent) == none else launch.number(extent)
              for extent in launch.grid or []],
     "parallel": is_parallel(launch.variant)}

  kernel_facts(kernel):
    let:
      path: kernel.data_path
      offsets: "[axis.offset for axis in kernel.axes]"
      layout: "[term for each in kernel.descriptors for term in each.shape + each.strides + each.block + [each.base_offset]]"
      reductions: "[each.name for each in path.reductions]"
    value: >-
      {"file": absolute_path(kernel.node.file), "name": kernel.name,
       "parameters": [each.name for each in kernel.parameters],
       "compile_time": [each.name for each in kernel.parameters if kernel.is_compile_time(each.term)],
       "tensors": tensors_of(kernel), "writes": path.writes,
       "unused": [name for name in path.unused if name not in symbols_in(layout)],
       "flags": [each.name for each in path.flags],
       "views": [view_of(kernel, each) for each in kernel.descriptors if each.tensor],
       "blocks": symbols_in(blocks(kernel)), "free_blocks": free_blocks(kernel), "demands": size_demands(kernel),
       "tile_extents": symbols_in([extent for value in kernel.values for extent in value.shape or []]),
       "addressing": symbols_in(offsets + layout + loop_terms(kernel)),
       "addressed_by": [[name, symbols_in([axis.offset for axis in kernel.axes if axis.access.tensor == name])]
                        for name in tensors_of(kernel)],
       "bounds": symbols_in(offsets + loop_terms(kernel))
                 + [each.name for access in kernel.accesses if access.mask for each in access.mask.origins if each.kind == "parameter"],
       "trip_counts": [name for name in symbols_in(loop_terms(kernel)) if name not in symbols_in(layout)],
       "shared_sizes": symbols_in([axis.extent for axis in kernel.axes if axis.offset.uses("program_id")]),
       "fixed_sizes": [each.name for each in kernel.parameters if kernel.is_compile_time(each.term)
                       if not any(axis.extent == each.term and axis.offset.uses("counter") for axis in kernel.axes)],
       "indices": [{"tensor": name, "extent": access.descriptor.shape[0], "scatters": access.writes}
                   for access in kernel.accesses if access.indices and access.descriptor for name in loaded_from([access.indices])],
       "indexed_sizes": [access.descriptor.shape[0] for access in kernel.accesses if access.indices and access.descriptor],
       "takes_roots": uses(kernel, "sqrt"),
       "shares_work": shares_work(kernel), "counts_programs": counts_programs(kernel),
       "reads_program_id": reads_program_id(kernel), "grid_axes": grid_axes(kernel),
       "takes_maximum": "max" in reductions,
       "shifts_exponents": ("max" in reductions or "min" in reductions) and (uses(kernel, "exp") or uses(kernel, "exp2"))
                           and not any(op.kind == "dot" for op in kernel.operations),
       "needs_positive_data": "min" in reductions or any(uses(kernel, name) for name in ["log", "log2", "sqrt", "pow"]),
       "launches": [launch_facts(kernel, launch) for launch in kernel.launches]}

  probe_facts(kernel):
    let:
      other: original_of(kernel) if originals else none
      file: target.file("inputs.yaml")
    value: >-
      {"kernel": kernel_facts(kernel), "original": kernel_facts(other) if other else none,
       "index_tensors": index_tensors(kernel) + (index_tensors(other) if other else []),
       "is_fixture": is_fixture, "program_counts": unique([1, min(4, param.cores), min(16, param.cores), param.cores]),
       "has_inputs": file != none, "inputs": data(file).value if file else none,
       "all_parameters": [each.name for program in kernels for each in program.parameters],
       "all_original_parameters": [each.name for program in originals for each in program.parameters]}
