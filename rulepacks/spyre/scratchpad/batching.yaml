id: scratchpad-use
title: The scratchpad is put to use
severity: warn
rationale: >-
  A loop that reduces one item at a time leaves most of the scratchpad empty, and pays the cost of a transfer for every
  item. Taking several items per iteration uses the room.
each: batch in batches
let:
  narrow: >-
    [descriptor for descriptor in batch.kernel.descriptors
     if is_narrow(descriptor, batch.found.launch, param.assumed_element_bytes)]
at: sharing_loop(batch.axis)
evidence: >-
  The peak is {size(batch.found.bytes)}, {percent_of_scratchpad(batch.found.bytes)}% of the scratchpad, and this loop
  reduces one item of `{batch.axis.extent}` at a time. {assumed(batch.found)}
fix: >-
  {f"Take BLOCK_ITEMS = {batch.block_items} items per iteration ({size(batch.block_items * batch.found.bytes)})."
   if batch.block_items > 1 else f"With {batch.total} items, BLOCK_ITEMS = 1 is all that keeps every core busy; batch larger inputs."}
  Batching also widens scalar loads past {param.min_last_block_bytes} bytes{f" (here {listed(narrow)})" if narrow else ""}.
  Items with differing control flow can be batched by masking. A batch too large leaves cores idle: keep
  `cdiv({batch.axis.extent}, BLOCK_ITEMS)` at {param.cores} or more.
examined: no loop reduces one item at a time in an almost empty scratchpad

tests:
  - name: one row at a time
    sample: row_sum
    edit:
      - [wrapper.py, 'BM=16', 'BM=1']
      - ['bands)):', 'bands)):  # expect: warn']
    says: 'BLOCK_ITEMS = 64'
  - name: one row at a time, stored through a pointer
    sample: row_sum
    edit:
      - [wrapper.py, 'BM=16', 'BM=1']
      - ['out_desc.store([band * BM], total)', 'tl.store(out_ptr + band, tl.sum(total))']
    status: WARN
    says: 'BLOCK_ITEMS = 64'
  - name: the batch is lowered to keep every core busy
    sample: row_sum
    edit: [[wrapper.py, 'M, N, BM=16', '256, N, BM=1']]
    status: WARN
    says: 'BLOCK_ITEMS = 8'
  - name: the batch is lowered to fit half the scratchpad
    sample: row_sum
    edit: [[wrapper.py, 'BM=16, BN=64', 'BM=1, BN=12288']]
    status: WARN
    says: 'BLOCK_ITEMS = 8'
  - name: a small peak, but rows are batched already
    sample: row_sum
  - name: one row at a time, but a large one
    sample: row_sum
    edit: [[wrapper.py, 'BM=16, BN=64', 'BM=1, BN=65536']]
  - name: one row at a time, but no reduction
    sample: row_sum
    edit:
      - [wrapper.py, 'BM=16', 'BM=1']
      - ['total += tl.sum(x * x, axis=1)', 'total += 1.0']
