# Which of replay's problems each probe is given, and what it varies.
tables:
  # The names in a generated kernel's wrapper.py.
  oracle: {inputs: make_inputs, run: run, key: OUTPUT_KEY}

define:
  # A fixture's sizes are large, and the interpreter is slow.
  fewest(trials): sorted(trials, by="size")[:3] if has_fixed_launches else trials
  # An original that cannot be posed keeps no kernel from being compared with itself.
  own_trials(kernel): >-
    [trial for trial in (replayed(kernel).trials if known(replayed(kernel).trials) else kernel.replay(none, fixed=has_fixed_launches).trials)
     if trial.setting.data == "ordinary"]

  program_trials(kernel): >-
    fewest([trial for trial in own_trials(kernel) if trial.shared_axes and is_parallel(trial.launch.variant)])

  # A block that the result must not depend on: it is no size, and it counts no axis that it does not tile.
  free_blocks(kernel): >-
    [name for name in unique([name for block in blocks(kernel) for name in block.symbols]) if name not in kernel.sizes
     if not any(axis.block == 1 and name in axis.offset.symbols and axis.access.writes and not axis.offset.uses("mod")
                and not axis.offset.uses("floor") for axis in kernel.axes)]
  # All together, then each alone, which shows one written for another. Eightfold, a block no longer divides its size.
  block_changes(kernel, trial):
    let:
      names: "[name for name in free_blocks(kernel) if trial.scaled([name], 0.5) or trial.scaled([name], 2)]"
    value: >-
      present([trial.scaled(names, 2) or trial.scaled(names, 0.5)] + [trial.scaled([name], 8) for name in names])
      if names else []
  # Only among negative numbers does a padded zero win a maximum.
  block_trials(kernel):
    let:
      trials: fewest([trial for trial in own_trials(kernel) if block_changes(kernel, trial)]) if free_blocks(kernel) else []
    value: trials + [trial.with_data("negative") for trial in trials[:3] if not has_fixed_launches]

  trials_for(kernel, experiment): >-
    program_trials(kernel) if experiment == "programs" else block_trials(kernel) if experiment == "blocks"
    else replayed(kernel).trials
  problem_for(kernel, experiment, trial):
    let:
      record: trial.record(with_original=experiment == "original")
    value: >-
      {"record": record, "changes": block_changes(kernel, trial) if experiment == "blocks" else [],
       "axes": trial.shared_axes, "counts": unique([1, min(4, param.cores), min(16, param.cores), param.cores])}
      if record else none

  oracle_file: target.file("wrapper.py") if is_generated else none
  has_oracle: all(any(each.name == name for each in functions(oracle_file)) for name in [tables.oracle["inputs"], tables.oracle["run"]])
  oracle_problem(kernel):
    let:
      launch: first(launch for launch in kernel.launches if launch.grid)
      grid: "[launch.number(extent) for extent in launch.grid]"
    value: >-
      unknown(f"wrapper.py gives `{kernel}` no `GRID` of whole numbers") if not grid or none in grid
      else {"file": absolute_path(oracle_file), "names": tables.oracle, "grid": grid, "constants": launch.constants,
            "values": [[each.name, launch.value(each)] for each in kernel.parameters if launch.value(each) != none]}
