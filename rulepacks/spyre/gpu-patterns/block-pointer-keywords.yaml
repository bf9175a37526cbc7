id: no-block-pointer-keywords
title: No keywords of block pointers
rationale: A descriptor is always row-major, always checks its bounds, and always pads with zero.
data:
  keywords: [order, boundary_check, padding_option]
query: (call) @call
each: keyword in call.keywords
where: call.callee.startswith("triton.") and keyword.name in this.data.keywords
at: keyword
evidence: "`{keyword.name}` has no meaning on Spyre."
fix: Remove it. To pad with another value, select it after the load.
examined: "{plural(sites, 'keyword')} examined"
