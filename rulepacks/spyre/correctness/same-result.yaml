id: same-result
title: The kernel computes what the original does
rationale: >-
  The data paths of both kernels, from loads to stores, are evaluated at seeded points on a problem of a few elements.
  A difference comes with its witness. Agreement is evidence, not proof: addressing is left out.
applies: compares
skipped: "{why_not_compared}"
sites: pairs
let:
  witness: pair.witness
  lost: pair.lost_reads + pair.lost_writes
  dropped_reductions: lacking(before.reductions, after.reductions)
  dropped_functions: >-
    [item for item in lacking(before.functions, after.functions) if item.name in this.data.telling_functions]
  dropped: dropped_functions + lacking(before.constants, after.constants)
  added: >-
    [item for item in lacking(after.functions, before.functions) if item.name in this.data.telling_functions]
    + lacking(after.constants, before.constants)
  compensated: is_compensated(pair)
  differs: witness != none and not pair.obstacles and not compensated
  lost_ingredient: not pair.agrees and not differs and not compensated and len(dropped_functions) > 0
data:
  # Functions that no rearrangement of sums and products can stand in for.
  telling_functions: [exp, exp2, log, log2, sqrt, sin, cos, tanh, erf, abs]
downgrade: part_excuse(pair)
at: pair.second
checks:
  - id: tensors
    where: lost
    evidence: >-
      `{pair.first}` {"reads" if pair.lost_reads else "writes"} {listed(pair.lost_reads or pair.lost_writes)}, and
      `{pair.second}` has nothing in its place.
    fix: Restore the access.
  - id: value
    where: not lost and differs
    at: witness
    evidence: >-
      This stores {witness.got if witness.got != none else "nothing"} where the original stores
      {witness.expected if witness.expected != none else "nothing"}, on {witness.problem} with {witness.given}.
      {"The original subtracts the maximum, which keeps its exponentials in range." if witness.overflows else ""}
      {f"The original's {listed(dropped)} (original.py:{first(dropped).node.node.line}) has no counterpart." if dropped else ""}
      {f"{listed(added)} (line {first(added).node.node.line}) is new." if added else ""}
    fix: Compute the same expression as `{pair.first}`.
  - id: part
    each: store in pair.lost_stores
    where: not lost
    evidence: The original also writes another part of `{store.tensor}` (original.py:{store.node.line}), and nothing here stores those values.
    fix: Restore the store.
  - id: branch
    each: flag in before.flags if flag.name in after.unused
    where: not lost and not differs and witness != none and len(after.reads) <= len(before.reads)
    evidence: The original branches on `{flag}`. The conversion still takes it, and never looks at it.
    fix: Restore the branch.
  - id: accumulator-reset
    each: total in pair.leaks
    at: total.operands[0]
    evidence: >-
      `{total}` is set once, before the loop over this core's share (line {total.loops[-1].node.line}), so each result
      also holds the ones before it.
    fix: Set it at the start of each iteration.
  - id: reduction-axis
    each: item in after.directions if item.name == "across"
    where: before.directions and all(other.name == "along" for other in before.directions) and lacking(before.directions, after.directions)
    at: item.node
    evidence: This reduces across rows; the original reduces along each row (original.py:{first(before.directions).node.node.line}).
    fix: Reduce over the tile's last axis.
  - id: scan-axis
    each: item in after.scan_directions if item.name == "across"
    where: before.scan_directions and all(other.name == "along" for other in before.scan_directions)
    at: item.node
    evidence: This scans across rows; the original scans along each row (original.py:{first(before.scan_directions).node.node.line}).
    fix: Scan over the tile's last axis.
  - id: broadcast-axis
    each: value in after.crossed
    where: not before.crossed
    at: value
    evidence: "`{brief(value.node, 60)}` lays a vector along one axis of the tile, though it was loaded for the other."
    fix: Broadcast it the other way, as with `[None, :]` for `[:, None]`.
  - id: index-limit
    each: item in lacking(after.index_tests, before.index_tests)
    let:
      other: first(lacking(before.index_tests, after.index_tests))
    where: other != none
    at: item.node
    evidence: >-
      `{item.node.node.text}` decides which indices are stored, and draws the line elsewhere than the original's
      `{other.node.node.text}` (original.py:{other.node.node.line}).
    fix: Skip the same indices as the original.
  - id: index-test
    severity: warn
    where: not lost and before.index_tests and not after.index_tests
    evidence: >-
      The original tests `{first(before.index_tests).node.node.text}` (original.py:{first(before.index_tests).node.node.line})
      before it stores at that index, and no such test guards a store here.
    fix: Restore the test, unless those indices fall outside the descriptor.
  - id: reduction-kind
    where: not lost and not differs and dropped_reductions and not (pair.agrees and first(dropped_reductions).name == "add")
    evidence: >-
      The original reduces by {listed(dropped_reductions)} (original.py:{first(dropped_reductions).node.node.line}); the
      conversion {f"only by {listed(after.reductions)}" if after.reductions else "does not reduce"}.
    fix: Keep the same kinds of reduction.
  - id: operation
    where: not lost and lost_ingredient
    evidence: The original's {listed(dropped_functions)} (original.py:{first(dropped_functions).node.node.line}) has no counterpart.
    fix: Restore it.
  - id: threshold
    each: limit in lacking(before.thresholds, after.thresholds + after.constants)
    where: not lost and not differs and not any(other.name == limit.name for other in after.thresholds) and number(limit.name) != 1
    evidence: The original compares or clamps its data at {limit} (original.py:{limit.node.node.line}), and the conversion does not.
    fix: Restore the limit.
  - id: compensated
    severity: warn
    where: not lost and compensated
    at: witness
    evidence: The kernels agree only if {listed([f"{key} stands for {value}" for key, value in tables.compensated.items()
      if any(item.name == key for item in before.functions + after.functions)], 4, "")}, which holds only if the caller scales the input.
    fix: Check that the launch makes up for it.
  - id: restructured
    severity: warn
    where: not lost and not pair.agrees and not differs and not compensated and not lost_ingredient and not dropped_reductions
    evidence: >-
      `{pair.second}` keeps the tensors, operations and reductions of `{pair.first}`, but the two cannot be lined up:
      {listed(pair.obstacles, 3, "") or "their reductions are arranged differently"}.
    fix: Compare their results on sizes that the block does not divide.
examined: >-
  {listed([f"`{pair.second}` and `{pair.first}`" for pair in pairs], 3, "")} have the same tensors, kinds of reduction and
  limits, and store the same values at seeded points. Addressing was not compared, and this is no proof
tests:
  - {name: one tile against a loop over bands, sample: row_sum, status: PASS}
  - name: the same value, factored
    sample: row_sum
    edit:
      - [original.py, "tl.sum(x * x, axis=0)", "tl.sum(x * x + x, axis=0)"]
      - ["tl.sum(x * x, axis=1)", "tl.sum(x * (x + 1), axis=1)"]
    status: PASS
  - name: the same ingredients, another value
    sample: row_sum
    edit:
      - [original.py, "tl.sum(x * x, axis=0)", "tl.sum(x + x * 3, axis=0)"]
      - ["tl.sum(x * x, axis=1)", "tl.sum((x + x) * 3, axis=1)"]
    status: FAIL
    says: where the original stores
  - name: a tensor no longer read
    sample: row_sum
    edit:
      - ["tl.sum(x * x, axis=1)", "1.0"]
    status: FAIL
    says: has nothing in its place
  - name: a strict comparison, which only ties show
    sample: row_sum
    edit:
      - [original.py, "tl.sum(x * x, axis=0)", "tl.sum((x >= tl.load(x_ptr + row)).to(tl.float32), axis=0)"]
      - ["tl.sum(x * x, axis=1)", "tl.sum((x > tl.load(x_ptr + band)).to(tl.float32), axis=1)"]
    status: FAIL
  - name: two tensors compared, with the sides swapped
    sample: row_sum
    edit:
      - &against [original.py, "x * x", "tl.where(x >= tl.load(out_ptr + row), x, 0.0)"]
      - ["x * x", "tl.where(out_desc.load([band * BM])[:, None] <= x, x, 0.0)"]
    status: PASS
  - name: a strict comparison of two tensors
    sample: row_sum
    edit: [*against, ["x * x", "tl.where(x > out_desc.load([band * BM])[:, None], x, 0.0)"]]
    status: FAIL
  - name: one element picked out of a tile
    sample: row_sum
    edit:
      - [original.py, "x * x", "x * tl.load(x_ptr + tl.load(x_ptr).to(tl.int32))"]
      - - x * x
        - x * tl.sum(tl.where(tl.arange(0, BN)[None, :] == 0, x_desc.load([0, tl.load(x_ptr).to(tl.int32)]), 0.0), 1, True)
    status: PASS
  - name: a change behind a question about the type
    sample: row_sum
    edit: [[original.py, "x * x", "x if x.dtype.is_fp8() else x / 3"], ["x * x", "x if x.dtype.is_fp8() else x * 3"]]
    status: FAIL
  - name: an accumulator hoisted out of the loop over bands
    sample: row_sum
    edit:
      - ["        total = tl.zeros([BM], tl.float32)\n", ""]
      - ["    for band", "    total = tl.zeros([BM], tl.float32)  # expect: fail\n    for band"]
    says: (line 12)
  - name: a test for infinity turned round
    sample: row_sum
    edit:
      - [original.py, "tl.sum(x * x, axis=0)", "tl.sum(tl.where(x == float('inf'), 0.0, x), axis=0)"]
      - ["tl.sum(x * x, axis=1)", "tl.sum(tl.where(x != float('inf'), x, 0.0), axis=1)"]
    status: PASS
  - name: another value for infinity
    sample: row_sum
    edit:
      - [original.py, "tl.sum(x * x, axis=0)", "tl.sum(tl.where(x == float('inf'), 0.0, x), axis=0)"]
      - ["tl.sum(x * x, axis=1)", "tl.sum(tl.where(x == float('inf'), 1.0, x), axis=1)"]
    status: FAIL
  - name: a clamp that ordinary data never meets
    sample: row_sum
    edit:
      - [original.py, "tl.sum(x * x, axis=0)", "tl.sum(tl.minimum(x, 448.0), axis=0)"]
      - ["tl.sum(x * x, axis=1)", "tl.sum(x, axis=1)"]
    status: FAIL
    says: clamps its data at 448
  - name: a maximum no longer subtracted
    sample: row_sum
    edit:
      - ["range(0, N, BN)", "tl.static_range(1)"]
      - [original.py, "tl.sum(x * x, axis=0)", "tl.max(x) + tl.log(tl.sum(tl.exp(x - tl.max(x))))"]
      - ["tl.sum(x * x, axis=1)", "tl.log(tl.sum(tl.exp(x + 0 * tl.max(x)), axis=1))"]
    status: FAIL
    says: keeps its exponentials in range
  - name: another base throughout
    sample: row_sum
    edit:
      - [original.py, "tl.sum(x * x, axis=0)", "tl.sum(tl.exp(x), axis=0)"]
      - ["tl.sum(x * x, axis=1)", "tl.sum(tl.exp2(x), axis=1)"]
    status: WARN
    says: only if the caller scales
  - name: another base in one place
    sample: row_sum
    edit:
      - [original.py, "tl.sum(x * x, axis=0)", "tl.sum(tl.exp(x) + tl.exp(-x), axis=0)"]
      - ["tl.sum(x * x, axis=1)", "tl.sum(tl.exp(x) + tl.exp2(-x), axis=1)"]
    status: FAIL
  - name: a reduction across rows
    sample: row_sum
    edit:
      - ["tl.sum(x * x, axis=1)", "tl.sum(x * x, axis=0)"]
    status: FAIL
    says: reduces across rows
  - name: lanes moved in another way
    sample: row_sum
    edit:
      - [original.py, "tl.sum(x * x, axis=0)", "tl.sum(x * x, axis=0)"]
      - ["tl.sum(x * x, axis=1)", "tl.sum(x * tl.flip(x, 1), axis=1)"]
    status: WARN
    says: cannot be lined up
  - name: a function lost in a restructuring
    sample: row_sum
    edit:
      - [original.py, "tl.sum(x * x, axis=0)", "tl.sum(tl.abs(x), axis=0)"]
      - ["tl.sum(x * x, axis=1)", "tl.sum(tl.flip(x, 1), axis=1)"]
    status: FAIL
    says: "`abs` (original.py:9) has no counterpart"
  - name: a reduction changed in a restructuring
    sample: row_sum
    edit:
      - [original.py, "tl.sum(x * x, axis=0)", "tl.max(x, axis=0)"]
      - ["tl.sum(x * x, axis=1)", "tl.sum(tl.flip(x, 1), axis=1)"]
    status: FAIL
    says: reduces by `max`
  - name: a flag that is no longer looked at
    sample: row_sum
    edit:
      - [original.py, "BN: tl.constexpr", "BN: tl.constexpr, SHIFT: tl.constexpr = False"]
      - ["BN: tl.constexpr", "BN: tl.constexpr, SHIFT: tl.constexpr = False"]
      - [original.py, "tl.sum(x * x, axis=0)", "tl.sum(x * cols if SHIFT else x, axis=0)"]
      - ["tl.sum(x * x, axis=1)", "tl.sum(x, axis=1)"]
    status: FAIL
    says: branches on `SHIFT`
  - name: one part of the output left out
    sample: row_sum
    edit:
      - [original.py, "    tl.store(", "    tl.store(out_ptr + N + row, tl.sum(x, axis=0))\n    tl.store("]
    status: FAIL
    says: another part of `out_ptr`
  - name: the same indices skipped
    sample: row_sum
    edit:
      - [original.py, "tl.store(out_ptr + row,", "slot = tl.load(x_ptr + row)\n    if slot < 0:\n        return\n    tl.store(out_ptr + slot,"]
      - ["out_desc.store([band * BM],", "slot = tl.load(x_ptr + band)\n        if slot > -1:\n            out_desc.store([slot],"]
    status: PASS
  - name: one more index skipped
    sample: row_sum
    edit:
      - [original.py, "tl.store(out_ptr + row,", "slot = tl.load(x_ptr + row)\n    if slot < 0:\n        return\n    tl.store(out_ptr + slot,"]
      - ["out_desc.store([band * BM],", "slot = tl.load(x_ptr + band)\n        if slot > 0:\n            out_desc.store([slot],"]
    status: FAIL
    says: draws the line elsewhere
  - name: no index skipped
    sample: row_sum
    edit:
      - [original.py, "tl.store(out_ptr + row,", "slot = tl.load(x_ptr + row)\n    if slot < 0:\n        return\n    tl.store(out_ptr + slot,"]
      - ["out_desc.store([band * BM],", "slot = tl.load(x_ptr + band)\n        if True:\n            out_desc.store([slot],"]
    status: WARN
    says: no such test guards
  - name: a scan along each row
    sample: row_sum
    edit: [&scan [original.py, "x * x", "tl.cumsum(x, 0)"], ["x * x", "tl.cumsum(x, 1)"]]
    status: PASS
  - name: a scan across rows
    sample: row_sum
    edit: [*scan, ["x * x", "tl.cumsum(x, 0)"]]
    status: FAIL
    says: scans across rows
  - name: a running total
    sample: row_sum
    edit:
      - &running
        - original.py
        - "    x = tl.load(x_ptr + row * N + cols, mask=cols < N, other=0.0).to(tl.float32)\n    tl.store(out_ptr + row, tl.sum(x * x, axis=0))"
        - |2-
              total = 0.0
              for col in range(0, N, BN):
                  x = tl.load(x_ptr + row * N + col + cols, mask=col + cols < N, other=0.0).to(tl.float32)
                  tl.store(out_ptr + col, total)
                  total += tl.sum(x * x, axis=0)
      - &moved ["        out_desc.store([band * BM], total)\n", ""]
      - ["total +=", "out_desc.store([col], total)\n            total +="]
    status: PASS
  - name: a running total that keeps only the last tile
    sample: row_sum
    edit: [*running, *moved, ["total +=", "out_desc.store([col], total)\n            total ="]]
    status: FAIL
    says: the third tile
  - name: a scale for each row
    sample: row_sum
    edit:
      - &scaled [original.py, "x * x", "x * tl.load(out_ptr + row)"]
      - ["x * x", "x * out_desc.load([band * BM])[:, None]"]
    status: PASS
  - name: a scale for each row, laid along the columns
    sample: row_sum
    edit: [*scaled, ["x * x", "x * out_desc.load([band * BM])[None, :]"]]
    status: FAIL
    says: loaded for the other
  - name: a tail filled with what is then subtracted
    sample: row_sum
    edit:
      - [original.py, "x * x", "tl.where(cols < N, x - tl.load(out_ptr + row), 0.0)"]
      - ["total +=", "mean = out_desc.load([band * BM])[:, None]\n            total +="]
      - ["x * x", "tl.where(col + tl.arange(0, BN)[None, :] < N, x, mean) - mean"]
    status: PASS
