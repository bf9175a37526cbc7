id: no-block-pointers
title: No block pointers
rationale: The Spyre compiler lowers tensor descriptors only.
query: (call) @call
where: >-
  call.callee in ["triton.language.make_block_ptr", "triton.language.advance"]
  or call.name == "advance" and call.receiver.derives_from("triton.language.make_block_ptr")
evidence: "`{call.name}` works on a block pointer, which Spyre cannot lower."
fix: Build a descriptor with `tl.make_tensor_descriptor`, and pass the offsets to each load and store.
examined: "{plural(sites, 'call')} examined"
