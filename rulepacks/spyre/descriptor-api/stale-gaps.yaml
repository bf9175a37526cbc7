id: stale-gap
title: Every gap annotation is current
rationale: An annotation that no longer applies hides the next real gap, and keeps a workaround alive.
applies: for_spyre
skipped: the descriptor profile has no compiler gaps
each: comment in gap_comments
let:
  named: "[gap for gap in known_gaps if names_gap(comment, gap)]"
where: >-
  named and not any(is_open(gap) and comment in comments_near(site.near) for gap in named for site in candidates(gap.id))
evidence: >-
  This comment names the gap "{first(first(named).data.names)}",
  {"which its statement does not hit" if is_open(first(named)) else "which the compiler has closed"}.
fix: Remove the comment, or move it to the statement that hits the gap.
examined: "{plural(sites, 'annotation')}"
