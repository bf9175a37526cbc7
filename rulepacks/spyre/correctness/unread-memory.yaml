id: unread-memory
title: Memory that the original leaves alone reaches no result
severity: warn
rationale: >-
  Freed pages of a cache, and the rows past a sequence's end, may hold NaN. A weight of zero does not clear it, so a
  kernel that loads them whole needs a select where the original had a mask.
applies: original_file != none
skipped: "{why_not_compared}"
each: pair in pairs for seen in replayed(pair.second).changes if seen.kind == "unread"
at: seen.other
evidence: >-
  This loads elements of `{seen.other.tensor}` whose values the original never lets through. With {posed(seen.setting)},
  NaN there makes `{seen.element}` {seen.got}.
fix: Select 0 in those lanes with `tl.where`, before any arithmetic.
examined: "{replayed_summary}"
tests:
  - name: a first column that is multiplied by zero
    sample: row_sum
    edit:
      - &skipped [original.py, "mask=cols < N", "mask=(cols < N) & (cols > 0)"]
      - ["col]).to(tl.float32)", "col]).to(tl.float32) * (col + tl.arange(0, BN) > 0)  # expect: warn"]
    says: NaN there
  - name: a first column that is selected away
    sample: row_sum
    edit: [*skipped, ["x * x", "tl.where(col + tl.arange(0, BN) > 0, x * x, 0.0)"]]
    status: PASS
