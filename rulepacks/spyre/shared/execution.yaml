# Judges what the probes observe.
tables:
  # The error that rounding may cause, relative to an element's size plus the mean size of its tensor.
  tolerances: {fp64: 0.0002, fp32: 0.0002, fp16: 0.004, bf16: 0.03}

define:
  observed(kernel, experiment):
    let:
      result: probe("kernels", experiment, probe_facts(kernel), f"{kernel.name}, {experiment}")
      comparisons: result.value["comparisons"]
    value: >-
      unknown(f"`{kernel}` did not finish: {result.message}") if result.status != "ok"
      else comparisons if any(each["finite"] or each["error"] > 0 for each in comparisons)
      else unknown(f"`{kernel}` gives no finite result on random data. Give its tensors a `range` in inputs.yaml") if comparisons
      else unknown(f"`{kernel}` was not run: {first(result.value['obstacles']) or 'there is nothing to compare'}")
  left_out(experiment, tried): >-
    first(f". Some runs were left out: {obstacle}" for kernel in tried
          for obstacle in probe("kernels", experiment, probe_facts(kernel), f"{kernel.name}, {experiment}").value["obstacles"])
    or ""

  # A result is no more exact than the narrowest type that the reference passes it through.
  tolerance(reference, comparison): >-
    max([tables.tolerances.get(name, 0) for name in [comparison["type"]] + [each.name for each in reference.data_path.conversions]])
  # Whole numbers may be rounded the other way now and then.
  is_different(reference, comparison): >-
    (comparison["unequal"] > 0.01 or comparison["largest"] not in ["0", "1"]) if comparison["whole"]
    else comparison["error"] > tolerance(reference, comparison)
  worst(reference, comparisons): most([each for each in comparisons if is_different(reference, each)], by="error")

  witnessed(found): >-
    f"With {found['change']}, `{found['tensor']}[{found['index']}]` is {found['got']}, against {found['expected']}"
    + f" with {found['baseline']}. The largest error is {found['largest']} ({found['given']}; {found['data']} data,"
    + f" seed {found['seed']})."
  agreement(experiment, tried):
    let:
      made: "[each for kernel in tried for each in observed(kernel, experiment)]"
    value: >-
      f"{plural(len(made), 'comparison')} on {plural(unique([[each['given'], each['data']] for each in made]), 'problem')};"
      + f" largest relative error {max([each['error'] for each in made])}{left_out(experiment, tried)}"
  outside_the_variants: is_fixture and "No variant is launched like this."
  can_vary_blocks(kernel): len(free_blocks(kernel)) > 0 and (shares_work(kernel) or not reads_program_id(kernel))
