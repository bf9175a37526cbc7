id: no-raw-pointers
title: Memory is touched only through descriptors
rationale: Spyre has no loads or stores by address. A site that hits a compiler gap stays in descriptor form.
query: (call) @call
where: call.callee in ["triton.language.load", "triton.language.store"]
evidence: "`{brief(call.text, 50)}` goes through a raw pointer. No comment excuses that."
fix: Use `tl.make_tensor_descriptor` and its `load`, `store`, `gather` or `scatter`.
examined: "{plural(sites, 'call')} examined"
