id: narrow-sums
title: Squares are summed in 32 bits
severity: warn
rationale: >-
  A sum of squares in a 16-bit float is reported, even if the original has it too. Nothing cancels in such a sum, so
  fp16 overflows and bf16 stops growing. Types come from casts or from the launch; an unknown type is not reported.
each: kernel in authored_kernels for total in kernel.values if total.kind == "carried" or total.kind == "reduce"
let:
  # What a reduction adds up, or what each iteration adds to a running total.
  added: >-
    (total.operands[0].summands if total.combines == "add" else []) if total.kind == "reduce"
    else total.update.summands if total.update.function == "add" and total in total.update.origins else []
  square: first(part for part in added if part.is_square)
  dtype: (total.update or total).dtype
  half_type: >-
    first(type for type in [launch.scalar(dtype) for launch in kernel.launches if launch.reaches(square)]
          if type.floating and type.bits == 16)
where: square != none and half_type != none
at: total.update or total
evidence: The squares `{brief(square.node, 40)}` are summed in {half_type}.
fix: Convert to `tl.float32` before squaring, and keep the sum in that type.
examined: every sum in {plural(kernels, "kernel")}

tests:
  - {name: a sum in fp32, sample: row_sum, status: PASS}
  - name: a cast to fp16
    sample: row_sum
    edit: [&half [".to(tl.float32)", ".to(tl.float16)"], ["axis=1)", "axis=1)  # expect: warn"]]
    says: "`x * x` are summed in fp16"
  - name: a square that is written out twice, under a select
    sample: row_sum
    edit: [*half, ["x * x", "tl.where(x > 0, (x - 1) * (x - 1), 0.0)"]]
    status: WARN
  - name: a product of different things
    sample: row_sum
    edit: [*half, ["x * x", "(x - 1) * (x - 2)"]]
    status: PASS
  - name: a maximum of squares
    sample: row_sum
    edit: [*half, ["tl.sum(", "tl.max("]]
    status: PASS
  - name: a reduction that widens
    sample: row_sum
    edit: [*half, ["axis=1)", "axis=1, dtype=tl.float32)"]]
    status: PASS
  - name: a running total in bf16
    sample: row_sum
    edit:
      - ["[BM], tl.float32", "[BM, BN], tl.bfloat16"]
      - [".to(tl.float32)", ".to(tl.bfloat16)"]
      - ["tl.sum(x * x, axis=1)", "x * x  # expect: warn"]
      - ["BM], total)", "BM], tl.sum(total.to(tl.float32), axis=1))"]
    says: summed in bf16
  - name: a type that nothing gives
    sample: row_sum
    edit: [&uncast [".to(tl.float32)", ""]]
    status: PASS
  - name: a type that the launch gives
    sample: row_sum
    edit: [*uncast, [wrapper.py, "(x, out, M", "(x.half(), out, M"]]
    status: WARN
