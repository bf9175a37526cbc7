# Runs the probes, and judges what they observe.
tables:
  # The error that rounding may cause, relative to an element's size plus the mean size of its tensor.
  tolerances: {fp64: 0.0002, fp32: 0.0002, fp16: 0.004, bf16: 0.03}

define:
  place_of(kernel): '{"file": absolute_path(kernel.node.file), "name": kernel.name}'
  # The test makes it unknown if the problem is.
  probed(kernel, experiment, problem, label): >-
    probe("kernels", experiment,
          {"kernel": place_of(kernel), "original": place_of(original_of(kernel)) if experiment == "original" else none,
           "problem": problem, "aliases": tables.aliases, "tolerances": tables.tolerances},
          f"{kernel.name}, {experiment}{label}")
    if problem else none
  result_on(kernel, experiment, trial): >-
    probed(kernel, experiment, problem_for(kernel, experiment, trial), f": {posed(trial.setting)}")
  is_refused(result): result.status == "ok" and not result.value["comparisons"] and len(result.value["obstacles"]) > 0
  # The launch's own blocks stand in for shrunk ones that the interpreter refuses.
  runnable(kernel, experiment, trial): >-
    first(trial.unshrunk + [trial]) if experiment == "original" and is_refused(result_on(kernel, experiment, trial)) else trial
  results_of(kernel, experiment): >-
    [probed(kernel, experiment, oracle_problem(kernel), "")] if experiment == "oracle"
    else [result_on(kernel, experiment, runnable(kernel, experiment, trial)) for trial in trials_for(kernel, experiment)]
  obstacles_in(results): unique([each for result in results for each in result.value["obstacles"]])
  observed(kernel, results):
    let:
      unfinished: first(result for result in results if result.status != "ok")
      comparisons: '[each for result in results for each in result.value["comparisons"]]'
    value: >-
      unknown(f"`{kernel}` did not finish: {unfinished.message}") if unfinished != none
      else comparisons if any(each["finite"] or each["error"] > 0 for each in comparisons)
      else unknown(f"`{kernel}` gives no finite result on random data. Give its tensors a `range` in inputs.yaml") if comparisons
      else unknown(f"`{kernel}` was not run: {'; '.join(obstacles_in(results)[:3]) or 'there is nothing to compare'}")

  # Whole numbers may be rounded the other way now and then.
  is_different(comparison): >-
    (comparison["unequal"] > 0.01 or comparison["largest"] not in ["0", "1"]) if comparison["whole"]
    else comparison["error"] > tables.tolerances.get(comparison["type"], tables.tolerances["fp32"])
  worst(comparisons): most([each for each in comparisons if is_different(each)], by="error")
  differs_on(kernel, experiment, trial): worst(result_on(kernel, experiment, trial).value["comparisons"]) != none
  # A launch may rely on its own blocks, so what shrunk ones show counts only if those show it too.
  is_confirmed(kernel, experiment, trial): >-
    not trial.unshrunk
    or any(worst(observed(kernel, [result_on(kernel, experiment, again)])) != none
           for again in trial.unshrunk if experiment != "blocks" or block_changes(kernel, again))
  # Nothing is run after the first difference, crash or hang.
  first_difference(kernel, experiment):
    let:
      trial: >-
        first(each for planned in trials_for(kernel, experiment) for each in [runnable(kernel, experiment, planned)]
              if result_on(kernel, experiment, each).status != "ok"
                 or differs_on(kernel, experiment, each) and is_confirmed(kernel, experiment, each))
      results: results_of(kernel, experiment) if trial == none else [result_on(kernel, experiment, trial)]
      # A variation may be left out, but no problem that the original was posed.
      seen: observed(kernel, [each for each in results if experiment == "original" and is_refused(each)] or results)
    value: '({"trial": trial, "seen": worst(seen)} if trial != none else none) if seen else none'

  witnessed(seen): >-
    f"With {seen['change']}, `{seen['tensor']}[{seen['index']}]` is {seen['got']}, against {seen['expected']}"
    + f" with {seen['baseline']}. The largest error is {seen['largest']}"
  witnessed_on(found): f"{witnessed(found['seen'])}, on the problem with {posed(found['trial'].setting)}."
  agreement(experiment, tried):
    let:
      results: "[result for kernel in tried for result in results_of(kernel, experiment)]"
      made: '[each for result in results for each in result.value["comparisons"] if not is_different(each)]'
    value: >-
      f"{plural(len(made), 'comparison')} on {plural([each for each in results if each.value['comparisons']], 'problem')};"
      + f" largest relative error {max([0] + [each['error'] for each in made])}"
      + (f". Some runs were left out: {first(obstacles_in(results))}" if obstacles_in(results) else "")
  outside_the_variants: is_fixture and "No variant is launched like this."
