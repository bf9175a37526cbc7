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
      {f"The original's {listed(dropped)} (original.py:{first(dropped).node.node.line}) has no counterpart." if dropped else ""}
      {f"{listed(added)} (line {first(added).node.node.line}) is new." if added else ""}
    fix: Compute the same expression as `{pair.first}`.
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
