id: no-races
title: No two programs race for an element
rationale: >-
  Programs run in no fixed order. Without atomics, the result is left to chance where one writes what another reads, or
  where two write different values. Arguments that are one buffer count as one.
each: kernel in working_kernels for seen in replayed(kernel).meetings
let:
  values_agree: seen.kind == "same"
  # `grid-fits-32-cores` reports that.
  repeats_all_work: values_agree and not reads_program_id(kernel)
where: not repeats_all_work
downgrade: values_agree and "The values agree, so only work is wasted."
at: seen.node
cause: first_failure(kernel, hole_causes + ["same-result"])
picture: picture_of(seen)
evidence: >-
  With {posed(seen.setting)},
  {f"program {seen.programs[0]} writes `{seen.element}`, and program {seen.programs[1]} reads it (line {seen.other.node.line})"
   if seen.kind == "read" else f"programs {listed(sorted(seen.programs), 2, '')} both write `{seen.element}`"}{others_like(seen)}.
fix: Give each element to one program, or combine the parts with an atomic operation.
examined: "{replayed_summary}"
tests:
  - {name: one program for each band, sample: row_sum, status: PASS}
  - name: every band stored in one place
    sample: row_sum
    edit: [["[band * BM], total)", "[0], total)  # expect: fail"]]
    says: both write
  - name: every program does all of the work
    sample: row_sum
    edit: [["range(start, tl.minimum(start + share, bands))", "range(bands)"], ["BM], total)", "BM], total)  # expect: warn"]]
  - name: one buffer passed as the input and the output
    sample: row_sum
    delete: original.py
    edit: [[wrapper.py, "(x, out, M", "(x, x, M"]]
    status: FAIL
    says: reads it
  - name: parts that are added atomically
    sample: row_sum
    delete: original.py
    edit: [["out_desc.store([band * BM], total)", "tl.atomic_add(out_ptr, tl.sum(total))"]]
    status: PASS
