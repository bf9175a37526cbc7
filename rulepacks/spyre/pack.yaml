format: 1
name: spyre
version: 1.1.0
description: Reviews Triton kernels for IBM's Spyre accelerator.
use: [triton]

parameters:
  profile:
    default: spyre
    choices: [spyre, descriptor]
    help: "`descriptor` reviews tensor_descriptor.py as a plain descriptor conversion."
  cores: {default: 32, help: The number of cores.}
  scratchpad_bytes: {default: 2097152, help: The scratchpad of one core.}
  stick_bytes: {default: 128, help: The size of one stick of a layout.}
  min_last_block_bytes: {default: 16, help: The least size of a block's last dimension. 0 lifts the limit.}
  low_use_percent: {default: 10, help: "Under this share of the scratchpad, batching is recommended."}
  max_block_items: {default: 64, help: The largest batch to recommend.}
  assumed_extent: {default: 64, help: A block extent for estimates where no launch gives one. No FAIL rests on it.}
  assumed_element_bytes: {default: 4, help: An element size for estimates where no launch gives one. No FAIL rests on it.}
  require_original: {default: true, help: Whether a conversion with no original.py is UNDECIDED.}
  kb: {type: path, help: "A checkout of upstream's documentation, for the pre-flight check."}
  edge_fill:
    default: zero
    choices: [zero, undefined]
    help: "What a descriptor loads past a tensor's edge. Triton promises `zero`; Spyre's simulator does not keep to it."
  demand_unconfirmed_gaps: {default: false, help: Whether gaps that the compiler's source does not confirm need an annotation too.}

targets:
  under: kernels
  layouts:
    - {name: conversion, files: [spyre.py, spyre_aware.py], when: param.profile == "spyre"}
    - {name: conversion, files: tensor_descriptor.py, when: param.profile == "descriptor"}
    - {name: fixture, files: kernel.py, beside: meta.py, when: param.profile == "spyre"}
    - {name: model, files: triton_kernel.py, when: param.profile == "spyre"}
    - name: loose
      files: "*.py"
      loose: true
      # The words spare a run over a large folder from parsing every file, to count those that it left out.
      where: target.main.text.matches(r"jit|\btl\b") and len(programs(target.main)) > 0

include: [shared]

sections:
  - {id: preflight, title: Pre-flight}
  - {id: invariants, title: Invariants, when: for_spyre}
  - id: scratchpad
    title: Scratchpad utilization
    when: for_spyre
    metrics:
      peak_bytes: fullest.usage.bytes or 0
      peak_percent: percent_of_scratchpad(fullest.usage.bytes or 0)
      capacity_bytes: param.scratchpad_bytes
      batchable_axis: first(batches).axis_name
      block_items: first(batches).block_items
      summary: peak_summary
      charts: "[live_bytes_chart(found) for found in present([likely_peak(kernel) for kernel in kernels])]"
  - {id: descriptor-api, title: Descriptor API usage}
  - {id: compiler-patterns, title: Spyre-compiler descriptor patterns}
  - {id: gpu-patterns, title: Removed GPU patterns}
  - {id: correctness, title: Correctness vs original}
  - id: conversion-notes
    title: Conversion notes
    applies: is_conversion
    skipped: only a conversion has notes
  - {id: compiles, title: Compiles}
  - id: layout-markers
    title: Layout markers
    applies: len(layout_markers) > 0
    skipped: "`tl.spyre_tensor_layout` is not used"
  - id: fixtures
    title: Fixture variants
    applies: target.file("meta.py") != none and not is_loose
    skipped: there is no meta.py
    metrics:
      variants: len(fixture_variants)
      non_parallel: len([v for v in fixture_variants if not is_parallel(v)])
  - {id: execution, title: Execution, when: running}
  - {id: converting, title: Steps of a conversion, when: converting}

fixing:
  guards: [same-result, compiles]
  order:
    - [spyre-launchers, twin-knows-its-kernel]
    - [gpu-patterns, no-cache-hints]
    - [no-raw-pointers, no-block-pointers]
    - [no-leftovers]
    - [grid-fits-32-cores]
    - [runtime-arg-agnostic, descriptor-api, correctness]
    - [compiler-patterns]
    # The notes describe the result, so every other section comes before them.
    - [invariants, scratchpad, compiles, layout-markers, fixtures, converting]
    - [conversion-notes]
  line_length: 120
  imports: {triton.language: tl}
  convert: {from: original.py, to: spyre.py, needs: [wrapper.py]}

probes:
  kernels:
    script: probes/start.py
    needs: [numpy, triton]
    seconds: 120
    env: {TRITON_INTERPRET: 1, OMP_NUM_THREADS: 1}

metadata:
  profile: param.profile
  layout: target.layout
  kernels: "[kernel.name for kernel in kernels]"
  launches: >-
    unique([f"{kernel}: {launch}" for kernel in kernels for launch in kernel.launches if launch.node])
  lowers_today: lowers_today
  verdict_note: lowering_note
  notices: >-
    [f"Non-portable ({comment.place}): {comment.text.split(']')[1].strip()}" for comment in non_portable_comments]
    + ([f"No launcher for {listed(unlaunched)} could be added to wrapper.py. Write one, with a fixed grid."] if unlaunched else [])

hover:
  scratchpad:
    each: kernel in kernels if for_spyre and kernel.node.contains(here)
    let:
      found: likely_peak(kernel)
    where: found != none and any(value.shape for value in kernel.values_at(here))
    text: >-
      The kernel's peak is {size(found.bytes)} at line {found.usage.node.line},
      {percent_of_scratchpad(found.bytes)}% of the scratchpad. {assumed(found)}

verdicts: {pass: COMPLIANT, fail: NON-COMPLIANT, undecided: UNDECIDED}
report: {markdown: report.md.j2}

testing: {file: spyre.py}
