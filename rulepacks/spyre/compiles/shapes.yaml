id: matching-shapes
title: Shapes fit where two values meet
rationale: Shapes are part of Triton's types. Only an extent of 1 is stretched, and a descriptor's store stretches nothing.
data:
  words:
    broadcast: [do not broadcast, "Put `None` on the axis that each operand lacks."]
    stretch: ["do not fit: the first must stretch to the second", Give the value the shape of what it goes to.]
    reshape: ["differ in size, and a reshape keeps every element", Keep the product of the extents.]
    contract: [do not multiply as matrices, "Make them `[M, K]` and `[K, N]`, with the same leading axes."]
    accumulate: ["differ, as the accumulator and the product", "Give the accumulator the product's shape."]
    block: ["differ, as the value stored and the descriptor's block", "Reshape, transpose or broadcast the value to the block."]
    carry: ["differ, before and after the loop's body", Start it with the shape that the body gives it.]
    branch: ["differ, on the two sides of a run-time test", Give it one shape on both sides.]
each: kernel in kernels for built in kernel.compilations for pair in built.pairs if pair.first.shape != none and pair.second.shape != none
let:
  a: pair.first.shape
  b: pair.second.shape
  # From the right, as broadcasting counts.
  aligned: "[[a[-n], b[-n]] for n in range(1, min(len(a), len(b)) + 1)]"
  must_equal: >-
    [two for two in aligned if two[0] != 1 and two[1] != 1] if pair.kind == "broadcast"
    else [two for two in aligned if two[0] != 1] if pair.kind == "stretch"
    else [[product(a), product(b)]] if pair.kind == "reshape"
    else ([[a[-1], b[-2]]] + aligned[2:] if len(a) > 1 and len(b) > 1 else []) if pair.kind == "contract"
    else aligned
  ranks_differ: >-
    len(a) > len(b) if pair.kind == "stretch"
    else min(len(a), len(b)) < 2 or len(a) != len(b) if pair.kind == "contract"
    else pair.kind not in ["broadcast", "reshape"] and len(a) != len(b)
  differing: "[two for two in must_equal if two[0] != two[1]]"
  surely_differ: ranks_differ or any(number(str(two[0])) != none and number(str(two[1])) != none for two in differing)
  # Only the launch can show that two different formulas are unequal.
  may_differ: differing and pair.kind != "reshape" and not built.launch.node and not is_loose
  is_scaled_dot: pair.name == "triton.language.dot_scaled"
where: not is_scaled_dot and (surely_differ or may_differ) and may_translate(built, pair)
at: pair
evidence: >-
  {f"`{pair.name}`: " if pair.kind in ["carry", "branch"] and pair.name else ""}{extents(a)} and {extents(b)}
  {this.data.words[pair.kind][0]} {constants_given(kernel, built)}.
fix: "{this.data.words[pair.kind][1]}"
downgrade: >-
  unless_sure(built, pair) if surely_differ
  else f"It compiles only if `{differing[0][0]}` is `{differing[0][1]}`, and no launch says."
examined: "{plural(kernels, 'kernel')}"
tests:
  - {name: shapes that fit, sample: row_sum, status: PASS}
  - name: the wrong axis is reduced
    sample: row_sum
    edit: [["axis=1)", "axis=0)  # expect: fail"]]
    says: "[16] and [64] do not broadcast"
  - name: with no launch, the extents may be equal
    sample: row_sum
    delete: [wrapper.py]
    edit: [["axis=1)", "axis=0)  # expect: warn"]]
  - name: a stored value is not stretched
    sample: row_sum
    edit: [["], total)", "], tl.sum(total))  # expect: fail"]]
  - name: a reshape that loses elements
    sample: row_sum
    edit: [["x * x, axis=1)", "x.reshape(BM, BM), axis=1)  # expect: fail"]]
  - name: a product of tiles that do not contract
    sample: row_sum
    edit: [["            total +=", "            y = tl.dot(x, x)  # expect: fail\n            total +="]]
  - name: a scalar that a loop makes a tile
    sample: row_sum
    edit: [["tl.zeros([BM], tl.float32)", "0.0"], ["], total)", "], tl.zeros([BM], tl.float32))"], ["N, BN):", "N, BN):  # expect: fail"]]
    says: "`total`"
  - name: two shapes after a run-time test
    sample: row_sum
    edit: [["        out_desc.store", "        y = 0.0\n        if band > 0:  # expect: fail\n            y = total\n        out_desc.store"]]
  - name: two shapes after a compile-time test
    sample: row_sum
    edit: [["            total +=", "            y = total if BM > 1 else x\n            total += y\n            total +="]]
    status: PASS
  - name: a tile stored through one pointer
    sample: row_sum
    edit: [["out_desc.store([band * BM], total)", "tl.store(out_ptr, total)  # expect: fail"]]
