# Arithmetic on pointers.
define:
  # The products that are added to a tensor's pointer, for a plain access or for the base of a descriptor.
  pointer_offsets(kernel): >-
    [{"tensor": access.tensor, "product": part} for access in kernel.accesses
     for part in (access.descriptor.base if access.descriptor else access.offsets[0]).summands if part.function == "mul"]

  raw_calls: >-
    [call for call in calls(target.main) if call.callee.matches(r"^triton\.language\.(load|store|atomic_\w+)$")]
  raw_accesses: "[access for kernel in kernels for access in kernel.accesses if access.descriptor == none]"
  raw_advice(kind, access):
    let:
      tensor: f"`{access.tensor}`" if access.tensor else "the tensor"
      direct: '"`store`" if access.writes else "`load`"'
      indirect: '"`scatter`" if access.writes else "`gather`"'
    value: >-
      {"row": f"A row or a tile: describe {tensor} whole with `tl.make_tensor_descriptor`, and {direct} at the block's offsets. The descriptor's shape replaces a mask on the tensor's edge.",
       "scalar": f"A single value: describe {tensor} as a vector, and {direct} the values of several items as one block of at least {param.min_last_block_bytes or 1} bytes.{'' if access.writes else ' If every item takes the same value, pass it as an argument.'}",
       "lookup": f"A lookup: describe {tensor} with a block of `[1, BLOCK]`, and {indirect} its rows by indices that come straight from a descriptor load.",
       "indexed": f"A lookup by one index: describe {tensor} whole, and {direct} with the index as an offset; or load a block of indices, and {indirect} their rows together.",
       "atomic": "An atomic: let one program own each element and store it, or combine the programs' parts with `tl.inter_tile`. A descriptor's own atomics pass this rule, but do not lower yet.",
       "other": "Use `tl.make_tensor_descriptor` and its `load`, `store`, `gather` or `scatter`."}[kind]
