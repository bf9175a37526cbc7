# Whether the compiler lowers the kernel today. A kernel may follow the procedure and still wait for a gap to close.
tables:
  # Besides the section `compiles`, the gaps and raw pointers: the rules whose findings stop the compiler.
  stops_lowering:
    loop-scope: a name outlives its loop
    no-block-pointers: block pointers
    descriptor-ranks: a descriptor's ranks
    block-shape: a block's shape
    last-stride: a last stride
    arange-in-arithmetic: tl.arange
    not-lowered: an operation that no pass lowers
    stick-layout: a layout

define:
  unlowered_as(op, functions): >-
    f"`{op.name.replace('triton.language.', 'tl.')}`" if op.name.removeprefix("triton.language.") in functions
    else "a bitcast" if op.kind == "cast" and op.arg("bitcast").constant
    else "a reduction that gives positions" if op.kind == "reduce" and op.arg("return_indices").constant
    else none

  # The compiler takes a layout that only the procedure objects to.
  stops_compiler(finding): >-
    finding.check not in ["stick-size", "inline"] and (finding.check != "whole-sticks" or has_block_under_a_stick)
  stops(id): >-
    unknown(f"`{id}` is off") if rule(id).reason.startswith("turned off")
    else any(stops_compiler(finding) for finding in rule(id, waived=true).findings)
  # One pass lowers the load of a single value with no mask, though the procedure forbids it.
  is_scalar_load(access): not access.writes and access.mask == none and access.value.shape == []
  obstacles: >-
    [{"name": "the front end refuses it", "rule": each.id} for each in rules if each.section == "compiles"]
    + [{"name": name, "rule": id} for id, name in tables.stops_lowering.items()]
  open_gaps: '[gap for gap in known_gaps if gap.data.state == "open"]'
  is_hit(gap): any(site.hits != false for site in candidates(gap.id))
  has_raw_tiles: >-
    any(not is_scalar_load(access) and launches_at(kernel, access) for kernel in kernels
        for access in kernel.accesses if access.descriptor == none)
  lowering_stopped_by: >-
    unique([each.name for each in obstacles if known(stops(each.rule)) and stops(each.rule)]
           + (["raw pointers"] if known(has_raw_tiles) and has_raw_tiles else [])
           + [first(gap.data.names) for gap in open_gaps if known(is_hit(gap)) and is_hit(gap)])
  is_lowering_settled: >-
    all(known(stops(each.rule)) for each in obstacles) and known(has_raw_tiles)
    and all(known(rule(gap.id)) and known(is_hit(gap)) for gap in open_gaps)
  lowers_today: none if not for_spyre else false if lowering_stopped_by else true if is_lowering_settled else none
  lowering_note: >-
    none if not for_spyre
    else f"does not lower today: {', '.join(lowering_stopped_by)}" if lowering_stopped_by
    else "lowers today" if lowers_today else "not known whether it lowers today"
