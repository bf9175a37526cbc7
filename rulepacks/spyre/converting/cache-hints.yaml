id: no-cache-hints
title: A conversion keeps no hint about a GPU's caches
rationale: The review procedure lets these pass, but a conversion has no reason to keep them.
each: call in calls(target.main) for keyword in call.keywords if keyword.name in ["cache_modifier", "eviction_policy"]
where: converting and call.callee.startswith("triton.language.")
evidence: "`{keyword.name}` is a hint about a GPU's caches."
fix: Remove it.
rewrite: [{delete: keyword}]
tests:
  - name: a conversion drops them
    sample: masked_sum
    converting: true
    edit: [&cached ["other=0.0", 'other=0.0, eviction_policy="evict_last", cache_modifier=".ca"']]
    status: FAIL
    after: [[', eviction_policy="evict_last", cache_modifier=".ca"', ""]]
  - {name: there are none, sample: masked_sum, converting: true, status: PASS}
  - {name: a review lets them pass, sample: masked_sum, edit: [*cached], status: N/A, after: []}
