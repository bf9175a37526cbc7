# Each kernel worked through on small problems, and the words for what that shows.
define:
  # There is nothing to replay of a kernel that none of a fixture's variants launches.
  working_kernels: >-
    [kernel for kernel in kernels if not is_fixture or any(launch.variant for launch in kernel.launches)] or kernels
  # The variants of a fixture, and the one launch of a generated kernel, are the whole domain.
  has_fixed_launches: is_fixture or is_generated
  replayed(kernel): kernel.replay(original_of(kernel) if originals else none, fixed=has_fixed_launches)
  replayed_summary: >-
    f"{listed(working_kernels)} on {plural([each for kernel in working_kernels for each in replayed(kernel).settings], 'problem')}"

  program_count(setting): >-
    "1 program" if setting.grid == [1] else "×".join(setting.grid) + " programs"
  posed(setting): >-
    listed([f"{name}={value}" for name, value in setting.given.items()]
           + ([f"padded strides in {listed(setting.padded)}"] if setting.padded else [])
           + ([f"{setting.data} data"] if setting.data != "ordinary" else []) + [program_count(setting)], 99, "")
  others_like(seen): >-
    f" ({seen.count} elements in all)" if seen.count > 1 else ""

  outcome(seen): >-
    f"`{seen.element}` is never written{others_like(seen)}; the original stores {seen.expected} there" if seen.kind == "missing"
    else f"`{seen.element}` is written{others_like(seen)}; the original writes nothing there" if seen.kind == "extra"
    else f"`{seen.element}` is {seen.got}; the original gives {seen.expected}"
  how_they_part(parting): >-
    "" if parting == none
    else f"Line {parting.node.node.line} reads `{parting.reads}` where the original ({parting.other.node.place}) reads `{parting.instead}`."
         if parting.reads and parting.instead
    else f"Line {parting.node.node.line} reads `{parting.reads}` for it, and the original does not." if parting.reads
    else f"The original ({parting.other.node.place}) also reads `{parting.instead}` for it." if parting.instead
    else f"They part at `{brief(parting.node.node, 50)}` (line {parting.node.node.line})."
  # The first difference at each step where the two kernels part.
  one_for_each_place(differences, kernel): >-
    unique([{"seen": seen, "place": seen.parting.node or seen.node or kernel} for seen in differences], by="place")
  witness_of(seen): f"With {posed(seen.setting)}, {outcome(seen)}."
  # For an analysis that has named the cause of a wrong value.
  witness_for(kernel):
    let:
      seen: first(seen for seen in replayed(kernel).differences if seen.kind == "value")
    value: witness_of(seen) if known(seen) and seen != none else ""
  change_of(seen): >-
    f"`{seen.element}` is {seen.got if seen.got != none else 'never written'}"

  # The first sign that the programs together leave a hole, or that the result follows their number.
  lost_work(kernel): >-
    first([seen for seen in replayed(kernel).unwritten if seen.origin == "fresh" or is_generated]
          + [seen for seen in replayed(kernel).differences if seen.kind == "missing" and seen.node and not is_split]
          + [seen for seen in replayed(kernel).changes if seen.kind == "programs" and none in [seen.got, seen.expected]])
  # What keeps replay from an answer is reported under `correctness`.
  loses_outputs(kernel): known(lost_work(kernel)) and lost_work(kernel) != none

  picture_of(seen): >-
    {"title": f"`{seen.tensor}` with {posed(seen.setting)}", "rows": seen.picture,
     "legend": {".": "right" if originals else "written", "x": "wrong", "-": "missing", "2": "written by two programs"}}

  # One cause gives one finding. Where an earlier rule has named it, what replay sees follows from that.
  first_failure(kernel, names): >-
    first(finding for name in names for finding in rule(name.split("/")[0], waived=true).findings
          if finding.severity == "fail" and finding.cause == none and ("/" not in name or name.split("/")[1] == finding.check)
          if len(working_kernels) == 1 or kernel.node.line <= finding.line <= kernel.node.end_line)
  refusal_at(node): >-
    first(finding for each in rules if each.section == "compiles" if known(rule(each.id))
          for finding in rule(each.id, waived=true).findings if finding.severity == "fail" and finding.line == node.line)
  sharing_causes: >-
    ["grid-fits-32-cores/" + check for check in ["no-distribution-loop", "literal-core-count", "clamped-too-low"]]
    + ["block-offsets"]
  hole_causes: sharing_causes + ["runtime-arg-agnostic"]
  value_causes: '["padding", "running-values", "loop-scope", "own-strides", "initialised-memory"] + hole_causes'
