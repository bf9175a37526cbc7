id: wide-offsets
title: Pointer offsets are as wide as the original's
severity: warn
rationale: >-
  Where the original widens an index to 64 bits before it meets a stride, a conversion that adds the same product to a
  pointer in 32 bits wraps round on large tensors. A descriptor's own offsets are no pointer arithmetic.
applies: original_file != none
skipped: "{why_not_compared}"
each: pair in pairs for offset in unique(pointer_offsets(pair.second), by="product")
let:
  product: offset.product
  theirs: pointer_offsets(pair.first)
  # The original's offsets by the same stride. Where the tensor has been renamed, the stride alone must do.
  alike: >-
    [other for other in theirs if any(name in other.product.term.symbols for name in product.term.symbols)
     if other.tensor == offset.tensor or not any(access.tensor == offset.tensor for access in pair.first.accesses)]
  wide: first(other.product for other in alike if other.product.dtype.known.bits == 64)
  can_grow: any(product.term.uses(kind) for kind in ["program_id", "counter", "loaded"])
  original_is_narrow_too: >-
    any(other.product.dtype.known.bits == 32 and other.product.term.symbols == product.term.symbols for other in alike)
  is_32_bit: >-
    any(launch.scalar(product.dtype).bits == 32 and launch.reaches(product)
        and not any(launch.type_of(name).bits == 64 for name in product.term.symbols) for launch in pair.second.launches)
  original_is_wide: wide != none and not original_is_narrow_too
where: original_is_wide and can_grow and is_32_bit
at: product
evidence: >-
  `{brief(product.node, 40)}` is added to `{offset.tensor}` in 32 bits, and wraps round past 2**31 elements. The
  original computes `{brief(wide.node, 40)}` ({wide.node.place}) in 64 bits.
fix: Widen the index before it is multiplied, with `tl.cast(index, tl.int64)`.
examined: what is added to pointers in {plural(kernels, "kernel")}

tests:
  - name: offsets that a descriptor takes
    sample: row_sum
    edit: [&widened [original.py, "tl.program_id(0)", "tl.program_id(0).to(tl.int64)"]]
    status: PASS
  - name: a base that is moved in 32 bits
    sample: row_sum
    edit:
      - *widened
      - &moved ["x_desc.load([band * BM, col])", "tl.make_tensor_descriptor(x_ptr + band * BM * N, [BM, N], [N, 1], [BM, BN]).load([0, col])"]
    status: WARN
    says: "`band * BM * N` is added to `x_ptr` in 32 bits"
  - {name: an original that does not widen, sample: row_sum, edit: [*moved], status: PASS}
  - name: an index that is widened first
    sample: row_sum
    edit: [*widened, *moved, ["band * BM * N", "tl.cast(band, tl.int64) * BM * N"]]
    status: PASS
  - name: a product that is widened too late
    sample: row_sum
    edit: [*widened, *moved, ["band * BM * N", "tl.cast(band * BM * N, tl.int64)"]]
    status: WARN
  - name: a loop whose bound is wide
    sample: row_sum
    edit: [*widened, *moved, ["share, bands))", "share, bands).to(tl.int64))"]]
    status: PASS
  - name: a stride that is declared wide
    sample: row_sum
    edit: [*widened, *moved, ["M, N, BM:", "M, N: tl.int64, BM:"]]
    status: PASS
  - name: a plain load in 32 bits
    sample: row_sum
    edit: [*widened, ["x * x", "x * tl.load(x_ptr + band * N)"]]
    status: WARN
