# Compiler gaps. Each gap is one file in compiler-patterns/, with its `names` and its `state` (open, unconfirmed or
# closed) under `data`. It lists under `each` the sites that may carry its annotation, says as `hits` whether a site
# surely needs one, and names as `near` the steps whose comments count.
define:
  gap_comments: '[comment for comment in target.main.comments if "[gap]" in comment.text.lower()]'
  plain_words(text): '" ".join(text.lower().replace("-", " ").replace("_", " ").replace("`", "").split())'
  gap_name(comment): first(comment.text.find_all(r"(?i)\[gap\]\W*(.*?)\s*(?:[—–:(;,.]|\s--?\s|$)")) or ""
  names_gap(comment, gap): >-
    "[gap]" in comment.text.lower()
    and any(f" {plain_words(name)} " in f" {plain_words(gap_name(comment))} " for name in gap.data.names)
  # The comment lines that go on with an annotation's sentence: indented, or begun in lower case.
  continuation_of(comment):
    let:
      below: "[other for other in comment.file.comments if other.line > comment.line]"
      length: >-
        first(n for n in range(len(below) + 1)
              if n == len(below) or below[n].line != comment.line + n + 1 or below[n].column != comment.column
              or comment.file.at_line(below[n].line).text != below[n].text
              or "[gap]" in below[n].text.lower() or not below[n].text.matches(r"^#(\s\s+\S| (?!rulecheck:)[a-z`(])"))
    value: below[:length]
  comments_near(steps): >-
    [comment for step in present(steps) for node in [step.node] + step.callers for comment in node.comments]
  disabled_reasons: >-
    [setting for file in present([target.main, target.file("wrapper.py")]) if is_generated
     for setting in file.find("(module (expression_statement (assignment right: (_)) @setting))")
     if setting.field("left").text == "DISABLED_REASON"
     for reason in [setting.field("right").value] if not known(reason) or reason]
  is_disabled(kernel): all(launch.variant.get("disabled") for launch in kernel.launches) or len(disabled_reasons) > 0
  is_annotated(kernel, near, gap): >-
    any(names_gap(comment, gap) for comment in comments_near(near)) or is_disabled(kernel)
  is_open(gap): for_spyre and gap.data.state != "closed"
  is_demanded(gap): gap.data.state == "open" or param.demand_unconfirmed_gaps
  gap_examined(gap, sites): >-
    f"{plural(sites, 'site')}{', none in need of a further annotation' if sites else ''}" if is_demanded(gap)
    else "the gap is unconfirmed, so no annotation is demanded"
  closed_reason(gap): '"the gap is closed" if for_spyre else "the descriptor profile has no compiler gaps"'
  known_gaps: '[each for each in rules if each.section == "compiler-patterns" and each.data.names]'

  # As a reshape keeps the number of elements, the axes that it drops can only be of extent 1.
  without_leading_ones(long, short): len(long) > len(short) and len(short) > 0 and long[len(long) - len(short):] == short
  settled_shape(value, launch): "[launch.settle(extent) for extent in value.shape]"
  launches_at(kernel, step): "[launch for launch in kernel.launches if launch.reaches(step)]"
  is_reshape(op): (op.kind == "reshape" or op.spec.drop == true) and len(op.result.operands) > 0
  reshape_input(op): op.result.operands[0]
  is_block_load(value): value.access.kind == "load" and value.access.descriptor != none
  is_straight_from_a_load(kernel, value): >-
    all(is_block_load(form) for launch in kernel.launches for form in kernel.forms(value, launch))
  is_one_row(kernel, block): len(block) != 1 and all(launch.number(block[0]) == 1 for launch in kernel.launches)
  # As it is, or after one cast.
  is_stored_by(store, value): value in [store.value] + (store.value.operands if store.value.kind == "cast" else [])
  # The loads whose leading unit axes a reshape drops.
  reduced_loads(kernel, reshaped, launch, untyped): >-
    [load for load in kernel.forms(reshaped.operands[0], launch, untyped) if is_block_load(load)
     if without_leading_ones(settled_shape(load, launch), settled_shape(reshaped, launch))]
  # Triton's combine pass folds the reshape into such a load, if nothing else reads that.
  folds_into_load(kernel, reshaped, launch): >-
    any(all(reader == reshaped for reader in kernel.readers(load, launch))
        for load in reduced_loads(kernel, reshaped, launch, false))
