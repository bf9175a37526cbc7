# Compiler gaps. Each gap is one file in compiler-patterns/, with its `names` and `state` under `data`. It lists
# the sites that hit the gap under `each`, and names as `near` the steps whose comments may annotate a site.
define:
  gap_comments: '[comment for comment in target.main.comments if "[gap]" in comment.text.lower()]'
  plain_words(text): '" ".join(text.lower().replace("-", " ").replace("_", " ").replace("`", "").split())'
  gap_name(comment): first(comment.text.find_all(r"(?i)\[gap\]\W*(.*?)\s*(?:[—–:(;,.]|\s--?\s|$)")) or ""
  names_gap(comment, gap): >-
    "[gap]" in comment.text.lower()
    and any(f" {plain_words(name)} " in f" {plain_words(gap_name(comment))} " for name in gap.data.names)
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
  is_open(gap): for_spyre and gap.data.state == "open"
  closed_reason(gap): '"the gap is closed" if for_spyre else "the descriptor profile has no compiler gaps"'
  known_gaps: '[each for each in rules if each.section == "compiler-patterns" and each.data.names]'

  without_leading_ones(long, short): >-
    len(long) > len(short) and long[len(long) - len(short):] == short
    and all(extent == 1 for extent in long[:len(long) - len(short)])
  uncast(value): uncast_once(uncast_once(value))
  uncast_once(value): value.operands[0] if value.kind == "cast" else value
  reshape_input(op): op.result.operands[0]
