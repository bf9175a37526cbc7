id: padding
title: No padding reaches a result
rationale: >-
  A descriptor load fills lanes past the tensor's edge with zero, whatever `other=` the original used. A masked
  load fills them with `other=`, or leaves them undefined. Where a reduction or a dot runs over that axis, those lanes
  must hold its identity, and zero times an infinity is not zero. A padded index must not reach a scatter.
each: kernel in kernels
checks:
  - id: reduction
    each: op in reductions(kernel)
    let:
      identity: tables.identities[op.combine]
      pad: first(pad for pad in padding_of(op) if can_be_ragged(kernel, pad.axis) and not is_neutral(op, pad, identity))
      lanes_are_moved: any(value.kind == "opaque" for value in op.input.origins)
    where: pad != none
    once_per: "[kernel, pad.axis.access.node.line, pad.axis.position]"
    downgrade: >-
      ragged_excuse(kernel, pad.axis)
      or lanes_are_moved and originals and agree(kernel, original_of(kernel))
         and "The lanes are moved on the way, which this analysis cannot follow, and replay shows no difference."
    evidence: >-
      {what_is_loaded(pad)} past `{pad.axis.extent}`{how_changed(pad)}, and
      `{brief(op.node.field("function") or op.node, 30)}` (line {op.node.line})
      {"adds them in" if op.combine == "add" else "takes them into its result"}.
      {f"The select on line {pad.missed_by.node.line} does not test this edge." if pad.missed_by else ""}
      Wrong whenever `{pad.axis.block}` does not divide `{pad.axis.extent}`. {witness_for(kernel)}
    fix: >-
      Select {identity if identity != none else "the combiner's identity"} there first, where the offset plus the lane
      is not below `{pad.axis.extent}`.
    rewrite_when: len(tails_to_select(kernel, op)) > 0
    rewrite: &select
      - each: tail in tails_to_select(kernel, op)[:1]
        when: not is_named(tail.test) and not is_own_select(tail)
        before: tail.node
        insert: "{mask_name(tail)} = {tail.test}"
      - each: tail in tails_to_select(kernel, op)[:1]
        when: not is_own_select(tail)
        replace: tail.node
        with: '{in_language("where")}({laid_along(tail)}, {copied(tail.node)}, {filler_for(kernel, op, tail)})'
      - each: tail in tails_to_select(kernel, op)[:1] if is_own_select(tail)
        replace: tail.node.args[2]
        with: "{filler_for(kernel, op, tail)}"
  - id: not-finite
    each: op in reductions(kernel)
    let:
      ragged: "[pad for pad in padding_of(op) if can_be_ragged(kernel, pad.axis)]"
      pad: first(pad for pad in ragged if pad.hazard)
      can_be_infinite: pad != none
      # Otherwise the check `reduction` reports it.
      is_otherwise_neutral: all(is_neutral(op, other, tables.identities[op.combine]) for other in ragged)
    where: can_be_infinite and is_otherwise_neutral
    # Whether it happens depends on the data. An original that guards against it shows that it can.
    downgrade: >-
      ragged_excuse(kernel, pad.axis)
      or (not originals or any(has_hazard(original) for original in originals)) and "The data may rule this out."
    evidence: >-
      {what_is_loaded(pad)} past `{pad.axis.extent}`{"" if is_undefined(pad) else f", where `{brief(pad.hazard.node, 50)}` can overflow"}.
      Arithmetic does not clear an infinity or a NaN, so `{brief(op.node.field("function") or op.node, 30)}`
      (line {op.node.line}) can give NaN whenever `{pad.axis.block}` does not divide `{pad.axis.extent}`.
    fix: >-
      {"Give the load `other=0`." if is_undefined(pad) else "Select 0 there after the exponential, or -inf before it."}
    rewrite_when: len(tails_to_select(kernel, op)) > 0
    rewrite: *select
  - id: scatter
    each: access in kernel.accesses if access.kind == "scatter"
    let:
      pad: >-
        first(pad for pad in access.indices.padding(unfilled=edges_are_unfilled) if can_be_ragged(kernel, pad.axis)
              if not is_sent_off_the_tensor(pad))
    where: pad != none
    downgrade: ragged_excuse(kernel, pad.axis)
    evidence: >-
      {what_is_loaded(pad)} past `{pad.axis.extent}`, so this scatter overwrites
      {f"row {pad.holds}" if number(pad.holds) != none else "a row"} of `{access.descriptor}` with padding.
      Wrong whenever `{pad.axis.block}` does not divide `{pad.axis.extent}`.
    fix: >-
      Have the launcher pad the indices to whole blocks with a row past the last, which the descriptor drops, and assert
      that `{pad.axis.block}` divides their number. A select on the indices does the same, but the compiler cannot lower
      it, so it needs `# [gap] gather indices — reason`.
examined: >-
  {plural([op for kernel in kernels for op in reductions(kernel)], "reduction")} and
  {plural([access for kernel in kernels for access in kernel.accesses if access.kind == "scatter"], "scatter")}
tests:
  - {name: zeros into a sum, sample: row_sum, status: PASS}
  - name: the same, where nothing fills the edge
    sample: row_sum
    set: &unfilled {edge_fill: undefined}
    edit: [["axis=1)", "axis=1)  # expect: fail"]]
    says: "`x` (line 14) holds arbitrary data past `N`, and `tl.sum`"
  - name: a select fills it
    sample: row_sum
    set: *unfilled
    edit: [["x * x", "tl.where(col + tl.arange(0, BN)[None, :] < N, x * x, 0.0)"]]
    status: PASS
  - name: an unfilled edge on both sides of a dot
    sample: row_sum
    set: *unfilled
    edit: [["tl.sum(x * x, axis=1)", "tl.dot(x, tl.trans(x))  # expect: fail"]]
  - {name: a mask's `other` fills its own edge, sample: masked_sum, set: *unfilled, status: PASS}
  - name: an exponential into a sum
    sample: row_sum
    edit: [["tl.sum(x * x, axis=1)", "tl.sum(tl.exp(x - total[:, None]), axis=1)  # expect: fail"]]
    says: ["`x` (line 14) holds 0 past `N`", "`tl.exp(x - total[:, None])` makes those lanes non-zero"]
  - name: zeros into a maximum
    sample: row_sum
    edit: [["tl.sum(x * x, axis=1)", "tl.max(x, axis=1)  # expect: fail"]]
    says: Select -inf there
  - name: zeros into a maximum of magnitudes
    sample: row_sum
    edit: [["tl.sum(x * x, axis=1)", "tl.max(tl.abs(x), axis=1)"]]
    status: PASS
  - name: a select on the lanes that remain
    sample: row_sum
    edit: [["x * x", "tl.where(tl.arange(0, BN)[None, :] < N - col, tl.exp(x), 0.0)"]]
    status: PASS
  - name: a maximum that picks one loaded index
    sample: row_sum
    edit: [["tl.sum(x * x,", "tl.max(tl.where(tl.arange(0, BN)[None, :] == tl.load(x_ptr).to(tl.int32), x, -float('inf')),"]]
    status: PASS
  - name: a select that forgets the offset
    sample: row_sum
    edit: [["x * x, axis=1)", "tl.where(tl.arange(0, BN)[None, :] < N, tl.exp(x), 0.0), axis=1)  # expect: fail"]]
    says: does not test this edge
  - name: a peeled tile added to an accumulator that holds other tiles
    sample: row_sum
    edit:
      - &wide ["total = tl.zeros([BM], tl.float32)", "total = x_desc.load([band * BM, 0]).to(tl.float32)"]
      - &rest ["range(0, N, BN)", "range(BN, N, BN)"]
      - ["tl.sum(x * x, axis=1)", "x"]
      - ["BM], total)", "BM], tl.sum(total, axis=1))"]
    status: PASS
  - name: the same, where the loop disturbs its padding
    sample: row_sum
    edit: [*wide, *rest, ["tl.sum(x * x, axis=1)", "tl.exp(x)"], ["BM], total)", "BM], tl.sum(total, axis=1))  # expect: fail"]]
  - name: a padded index into a scatter
    sample: row_sum
    edit:
      - - "out_desc.store([band * BM], total)"
        - |-
          rows = out_desc.load([band * BM]).to(tl.int32)
                  row_desc = tl.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [1, BN])
                  row_desc.scatter(tl.zeros([BM, BN], tl.float32), rows, 0)  # expect: fail
    says: [overwrites row 0, the compiler cannot lower]
  - name: a tail filled with what is then subtracted
    sample: row_sum
    edit: [["x * x", "tl.where(col + tl.arange(0, BN)[None, :] < N, x, total[:, None]) - total[:, None]"]]
    status: PASS
  - name: the same, with the sides of the select exchanged
    sample: row_sum
    edit: [["x * x", "tl.where(col + tl.arange(0, BN)[None, :] < N, total[:, None], x) - total[:, None]"]]
    status: FAIL
  - name: a running maximum taken before the reduction
    sample: row_sum
    edit:
      - &peak ["total += tl.sum(x * x, axis=1)", "x = tl.where(col + tl.arange(0, BN)[None, :] < N, x, -float('inf'))\n            total = PEAK"]
      - [PEAK, "tl.max(tl.maximum(x, total[:, None]), axis=1)"]
    status: PASS
  - name: the same, mirrored into a minimum
    sample: row_sum
    edit: [*peak, [PEAK, "tl.min(total[:, None] - 2 * tl.maximum(x, total[:, None]), axis=1)"]]
    status: PASS
  - name: a step that turns the order round
    sample: row_sum
    edit: [*peak, [PEAK, "tl.max(-tl.maximum(x, total[:, None]), axis=1)  # expect: fail"]]
  - name: a running maximum of zeros
    sample: row_sum
    edit: [["tl.sum(x * x, axis=1)", "tl.max(tl.maximum(x, total[:, None]), axis=1)  # expect: fail"]]
  - name: an exponential that can overflow, times zero
    sample: row_sum
    edit: [&shifted ["x * x, axis=1)", "x * tl.exp(x - out_desc.load([band * BM])[:, None]), axis=1)"]]
    status: FAIL
    says: can overflow
  - name: the same, where the original does no better
    sample: row_sum
    edit: [*shifted, [original.py, "x * x", "x * tl.exp(x - tl.load(out_ptr + row))"]]
    status: WARN
  - name: an overflow that a division makes finite
    sample: row_sum
    edit: [["x * x", "x * tl.sigmoid(x - out_desc.load([band * BM])[:, None])"]]
    status: PASS
  - name: an exponent that its maximum bounds
    sample: row_sum
    edit: [["x * x", "x * tl.exp(x - tl.max(tl.abs(x), axis=1)[:, None])"]]
    status: PASS
  - {name: masked zeros into a sum, sample: masked_sum, status: PASS}
  - name: masked zeros into a maximum
    sample: masked_sum
    edit: [&largest ["tl.sum(x)", "tl.max(x)"]]
    status: FAIL
    says: "`x` (line 9) holds 0.0 past `N`, and `tl.max`"
  - name: a mask that fills with the identity
    sample: masked_sum
    edit: [*largest, ["other=0.0", "other=-float('inf')"]]
    status: PASS
  - name: a mask that also tests data
    sample: masked_sum
    edit: [*largest, ["mask=cols < N", "mask=(tl.load(out_ptr) > 0.5) & (N - start > tl.arange(0, B))"]]
    status: FAIL
  - name: a mask with no other
    sample: masked_sum
    edit: [&undefined [", other=0.0", ""]]
    status: FAIL
    says: has no `other=`, so it is undefined past `N`
  - name: undefined lanes that a select replaces
    sample: masked_sum
    edit: [*undefined, ["tl.sum(x)", "tl.sum(tl.where(cols < N, x, 0.0))"]]
    status: PASS
  - name: a select that is stricter than the mask
    sample: masked_sum
    edit: [*undefined, ["tl.sum(x)", "tl.sum(tl.where(cols < N - 1, x, 0.0))"]]
    status: PASS
  - name: undefined lanes times zero
    sample: masked_sum
    edit: [["tl.sum(x)", "tl.sum(x * tl.load(out_ptr + cols, mask=cols < N))"]]
    status: WARN
    says: Give the load `other=0`
  - name: a mask and a select under one flag
    sample: masked_sum
    edit:
      - &flagged ["x = tl.load(", "if EVEN:\n            x = tl.load(x_ptr + cols)\n        else:\n            x = tl.load("]
      - &flag ["B: tl.constexpr", "B: tl.constexpr, EVEN: tl.constexpr"]
      - ["total += tl.sum(x)", "if not EVEN:\n            x = tl.where(cols < N, x, -float('inf'))\n        total += tl.max(x)"]
    status: PASS
  - name: the same, with the select in the other branch
    sample: masked_sum
    edit:
      - *flagged
      - *flag
      - ["total += tl.sum(x)", "if EVEN:\n            x = tl.where(cols < N, x, -float('inf'))\n        total += tl.max(x)"]
    status: FAIL
  - name: the cure of a maximum
    sample: row_sum
    edit: [["tl.sum(x * x, axis=1)", "tl.max(x, axis=1)"]]
    status: FAIL
    after:
      - &mask ["total += ", "col_mask = col + tl.arange(0, BN) < N\n            total += "]
      - ["max(x,", 'max(tl.where(col_mask[None, :], x, float("-inf")),']
  - name: a second reduction shares the mask, and a method is cured too
    sample: row_sum
    edit: [["tl.sum(x * x, axis=1)", "x.min(1)\n            total -= tl.sum(tl.exp(x), 1)"]]
    status: FAIL
    after:
      - *mask
      - ["x.min", 'tl.where(col_mask[None, :], x, float("inf")).min']
      - ["tl.exp(x)", "tl.where(col_mask[None, :], tl.exp(x), 0.0)"]
  - name: whole numbers, along the first axis, under another import
    files:
      spyre.py: |
        import triton
        import triton.language as L

        @triton.jit
        def k(x_ptr, M, N, B: L.constexpr):
            x = L.make_tensor_descriptor(x_ptr, [M, N], [N, 1], [B, B])
            rows = L.program_id(0) * B + L.arange(0, B)
            least = L.min(x.load([L.program_id(0) * B, 0]).to(L.int32), 0)
    status: FAIL
    after:
      - ["least = L.min(", "in_bounds = rows < M\n    least = L.min(L.where(in_bounds[:, None], "]
      - ["int32), 0)", "int32), 2147483647), 0)"]
  - name: the select comes before an accumulator mixes the tiles
    sample: row_sum
    edit:
      - ["tl.zeros([BM], tl.float32)", "tl.zeros([BM, BN], tl.float32)"]
      - ["tl.sum(x * x, axis=1)", "tl.exp(x)"]
      - ["BM], total)", "BM], tl.sum(total, axis=1))"]
    status: FAIL
    after: [*mask, ["tl.exp(x)", "tl.where(col_mask[None, :], tl.exp(x), 0.0)"]]
  - name: tiles that are mixed in another way have no cure
    sample: row_sum
    edit:
      - ["tl.zeros([BM], tl.float32)", "tl.zeros([BM, BN], tl.float32)"]
      - ["total += tl.sum(x * x, axis=1)", "total = tl.exp(total + x)"]
      - ["BM], total)", "BM], tl.sum(total, axis=1))"]
    status: FAIL
    after: []
  - name: a product takes 1
    sample: row_sum
    edit:
      - ["@triton.jit", "@triton.jit\ndef times(a, b):\n    return a * b\n\n@triton.jit"]
      - ["tl.sum(x * x, axis=1)", "tl.reduce(x, 1, times)"]
    status: FAIL
    after: [*mask, ["reduce(x,", "reduce(tl.where(col_mask[None, :], x, 1.0),"]]
  - name: a select that writes the wrong number is put right
    sample: row_sum
    edit: [["tl.sum(x * x,", "tl.max(tl.where(col + tl.arange(0, BN)[None, :] < N, x, 0.0),"]]
    status: FAIL
    after: [["x, 0.0)", 'x, float("-inf"))']]
  - name: padding that the original lets in too is for a person to judge
    sample: [row_sum, fresh_output]
    edit:
      - ["tl.sum(x * x, axis=1)", "tl.max(x, axis=1)"]
      - - original.py
        - "    cols = tl.arange(0, BN)\n"
        - "    total = 0.0\n    for col in range(0, N, BN):\n        cols = col + tl.arange(0, BN)\n    "
      - [original.py, "    tl.store(out_ptr + row, tl.sum(x * x, axis=0))", "        total += tl.max(x, axis=0)\n    tl.store(out_ptr + row, total)"]
    status: FAIL
    after: []
