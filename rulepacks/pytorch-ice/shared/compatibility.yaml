# With `--pytorch-version` or `--pytorch-source`: the unscored part of the report, and what the version does to the score.
define:
  why_not_compared: >-
    "A PyTorch tree is built against its own headers and modules." if is_pytorch_tree
    else f"The table of releases starts at {first(stored_releases)}. Give this one with `--pytorch-source`." if not pytorch
    else none
  # One entry for each thing, with all of its places.
  broken_things: >-
    [{"rule": places[0].rule, "thing": places[0].thing, "message": places[0].message,
      "places": unique([each.at.place for each in places])}
     for rule_id, found in grouped(release_breaks, "rule").items() for thing, places in grouped(found, "thing").items()]
  compatibility: >-
    none if not (is_release_given and is_scored and target.has_source)
    else {"version": target_release, "not_compared": why_not_compared, "breaks": [], "is_complete": false} if why_not_compared
    else {"version": target_release, "not_compared": none, "breaks": broken_things, "is_complete": known(release_breaks)}
  compatibility_notice: >-
    (f"PyTorch {target_release} breaks {plural(compatibility.breaks, 'thing')} that the backend uses: "
     + f"{listed([each.thing for each in compatibility.breaks], 3)}. `--pack pytorch-compat` shows each in its code.")
    if compatibility.breaks else none

  older_version_notice:
    let:
      with_newer_rows: overall_score(without="newer_api")
    value: >-
      (f"Rows whose API is newer than PyTorch {pytorch_version} are N/A. That alone raises the score from "
       + f"{with_newer_rows}% to {overall_score()}%.")
      if is_release_given and is_scored and with_newer_rows != none and overall_score() != none
         and with_newer_rows < overall_score()
      else none
