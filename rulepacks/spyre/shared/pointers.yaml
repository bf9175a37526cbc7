# Arithmetic on pointers.
define:
  # The products that are added to a tensor's pointer, for a plain access or for the base of a descriptor.
  pointer_offsets(kernel): >-
    [{"tensor": access.tensor, "product": part} for access in kernel.accesses
     for part in (access.descriptor.base if access.descriptor else access.offsets[0]).summands if part.function == "mul"]
