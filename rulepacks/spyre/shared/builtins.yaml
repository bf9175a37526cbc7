# What torch-spyre/triton adds to the language, at 661d116f. The `triton` library has the rest.
tables:
  operations:
    triton.language.wk_slice_coord: {kind: program_id, params: [work_slices, axis], roles: {work_slices: table}}
    triton.language.inter_tile: {kind: opaque, params: [x, axis, combiner, mode]}
    triton.language.spyre_tensor_layout: {kind: effect, params: [desc, layout]}
