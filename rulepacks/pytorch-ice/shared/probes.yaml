# Under --run: which probe tries which row, and how its observations are judged. Rows with `ops` have one for each.
tables:
  probes:
    "1.1.5": devices.names
    "1.2.1": devices.count
    "1.2.2": devices.selection
    "1.2.3": devices.is_available
    "1.2.4": devices.count
    "1.2.6": devices.indices
    "1.2.7": devices.synchronize
    "4.3": devices.autoload
    "5.3": memory.pinned
    "5.4": memory.allocated
    "5.5": memory.empty_cache
    "5.6": memory.exhaustion
    "5.7": memory.pinned_loader
    "5.8": memory.peak
    "5.9": memory.reserved
    "5.10": memory.summary
    "6.2": streams.creation
    "6.3": streams.switching
    "6.4": streams.synchronize
    "6.5": streams.record
    "6.6": streams.overlap
    "6.7": streams.wait_stream
    "6.8": streams.wait_event
    "6.9": streams.timing
    "7.3": generators.manual_seed
    "7.5": generators.generator
    "7.6": generators.state
    "7.7": generators.initial_seed
    "7.8": generators.deterministic
    8.3.llama-2-7b: models.transformer:Llama
    8.3.resnet-50: models.resnet
    8.3.bert-base: models.transformer:Bert
    8.3.gpt-2: models.transformer:GPT2
    8.3.vit: models.vit
    8.3.stable-diffusion: models.unet
    8.3.whisper: models.transformer:Whisper
    8.3.t5: models.transformer:T5
    "9.1": devices.is_available
    "9.2": devices.tensor_methods
    "9.3": devices.module_to
    "9.4": devices.count
    "9.5": devices.synchronize
    "9.6": devices.accelerator_index
    "9.7": devices.accelerator_count
    "9.8": devices.accelerator_available
    "9.9": devices.accelerator_synchronize
    "9.10": devices.accelerator_streams
    "10.2": training.backward
    "10.3": training.model_gradients
    "10.4": training.grad
    "10.5": training.accumulation
    "10.6": training.custom_function
    "10.7": training.checkpoint
    "10.8": training.mixed_gradients
    "10.9": training.second_order
    "11.2": training.autocast
    "11.3": training.mixed_training
    "11.4": training.supported_dtypes
    "11.5": training.autocast
    "11.6": training.keeps_float32
    "11.7": training.grad_scaler
    "12.3": compiling.forward
    "12.4": compiling.gradients
    "12.5": compiling.whole_graph
    "12.6": compiling.fake_tensors
    "12.7": compiling.reduce_overhead
    "12.9": compiling.ahead_of_time
    "13.2": saving.save
    "13.3": saving.map_location
    "13.4": saving.from_cuda
    "13.5": saving.to_cpu
    "13.6": saving.weights_only
    "13.7": saving.safetensors
    "14.3": collectives.initialization
    14.all_reduce: collectives.collective:all_reduce
    14.broadcast: collectives.collective:broadcast
    14.all_gather: collectives.collective:all_gather
    14.reduce_scatter: collectives.collective:reduce_scatter
    14.barrier: collectives.collective:barrier
    14.send_recv: collectives.collective:send_recv
    14.all_to_all: collectives.collective:all_to_all
    "14.4": collectives.collective:ddp
    "14.9": collectives.mesh
    "15.2": profiling.activity
    "15.3": profiling.kernel_times
    "15.5": profiling.correlation
    "15.6": profiling.trace
    "15.7": profiling.memory
    "16.1": memory.pinned_loader
    "16.2": streams.overlap
    "16.3": memory.loader_workers
    "17.2": saving.onnx
    19.float16: numerics.dtype:float16
    19.bfloat16: numerics.dtype:bfloat16
    19.float32: numerics.dtype:float32
    19.int8: numerics.dtype:int8
    19.int32: numerics.dtype:int32
    19.int64: numerics.dtype:int64
    19.bool: numerics.dtype:bool
    19.float64: numerics.dtype:float64
    19.int16: numerics.dtype:int16
    19.uint8: numerics.dtype:uint8
    19.complex64: numerics.dtype:complex64
    19.complex128: numerics.dtype:complex128
    19.float8_e4m3fn: numerics.dtype:float8_e4m3fn
    19.float8_e5m2: numerics.dtype:float8_e5m2
    "20.1": numerics.accuracy:float32
    "20.2": numerics.accuracy:float16
    "20.3": training.curve
    "20.4": numerics.accuracy:bfloat16
    "20.5": numerics.large_reduction
    "20.6": numerics.repeatable_matmul
    21.transformers: models.generation
    21.accelerate: models.accelerate
    21.torchvision: models.torchvision
    21.peft: models.peft
    21.torchaudio: models.torchaudio
  probed_ops:
    8.2.type-casting: [to, float, half, bfloat16, int, bool]
  # The largest difference from the CPU that passes. Types that are not listed must match exactly.
  tolerances: {float64: 1.0e-9, complex128: 1.0e-9, float32: 1.0e-3, complex64: 1.0e-3, float16: 1.0e-2, bfloat16: 5.0e-2,
    statistics: 5.0e-2}
  row_tolerances: {"20.1": 1.0e-5, "20.2": 1.0e-3, "20.4": 1.0e-2}

define:
  backend_entry: >-
    first(entry_points([file for file in source.files if file.name in ["setup.py", "pyproject.toml", "setup.cfg", "entry_points.txt"]],
                       "torch.backends"))
  backend_to_load: >-
    {"device": backend, "folder": absolute_path(target), "module": backend_entry.module, "attribute": backend_entry.attribute,
     "packages": [file.relative.split("/")[-2] for file in source.files
                  if file.relative.matches(r"^((src|python)/)?\w+/__init__\.py$")]}
  loading: >-
    probe("readiness", "load", {"backend": backend_to_load}, "loading")
  load_failure: >-
    f"the device `{backend}` could not be made ({loading.message or loading.value.get('error')})"
    if loading.status != "ok" or loading.value.get("error") else none
  running_version: loading.value.get("version") if running and loading.status == "ok" else none

  worded_fact(seen): >-
    f"{seen['what']}: {seen['got']}"
  flaw_in(seen, id): >-
    (f"{seen['what']} differs from the CPU reference by {seen['difference']}"
     if seen["difference"] > tables.row_tolerances.get(id, tables.tolerances.get(seen["precision"], 0)) else none)
    if "difference" in seen
    else f"{worded_fact(seen)}, not {seen['wanted']}" if seen.get("got") != seen.get("wanted") else none
  trial(name, id):
    let:
      result: 'probe("readiness", "observe", {"backend": backend_to_load, "probe": name}, name)'
      told: result.value or {}
      seen: told.get("seen", [])
    value: >-
      {"name": ".".join(name.split(".")[1:]), "unavailable": told.get("unavailable"),
       "failure": result.message or first(present([flaw_in(each, id) for each in seen])) or told.get("error"),
       "fallback": first(present([each.get("fallback") for each in seen])),
       "stub": first(present([each.get("stub") for each in seen])),
       "differences": [each["difference"] for each in seen if "difference" in each],
       "compared": unique([each["what"] for each in seen if "difference" in each]),
       "facts": unique([worded_fact(each) for each in seen if "got" in each])}

  # A behaviour row keeps what its tests earn. A source row is left to its own rule.
  not_probed(row, reason): >-
    may_earn_more(0, none, f"Not probed: {reason}") if not target.has_source
    else with_reason(behaviour(row), reason) if row.words else none
  with_reason(outcome, reason): >-
    outcome if outcome.verified else may_earn_more(outcome.points, outcome.at, f"{outcome.evidence}. Not probed: {reason}")

  trial_outcome(row, tried): >-
    earns(0, none, f"Probe failed: {tried.failure}") if tried.failure
    else not_probed(row, tried.unavailable) if tried.unavailable
    else earns(1, none, f"Probe ran, but `{tried.stub}` is empty or only returns a constant") if tried.stub
    else earns(2, none, f"Probe passed. Compared with a CPU reference: {', '.join(tried.compared)}; largest difference {max(tried.differences)}")
      if tried.differences
    else earns(2, none, f"Probe passed. Saw {'; '.join(tried.facts[:3])}")
  ops_outcome(trials):
    let:
      failed: '[each for each in trials if each.failure]'
      on_cpu: '[each.name for each in trials if each.fallback and not each.failure]'
      # Wrong values and crashes say more than a missing kernel, so they are spelled out first.
      telling: '[each for each in failed if not each.failure.startswith("NotImplementedError")] or failed[:1]'
    value: >-
      earns(0 if len(failed) == len(trials) else 1 if failed or on_cpu else 2, none,
            f"{len(trials) - len(failed)}/{len(trials)} ops pass against a CPU reference"
            + (f"; only by CPU fallback: {', '.join(on_cpu)}" if on_cpu else "")
            + (f"; failed: {', '.join([each.name for each in failed])}" if failed else "")
            + "".join([f". `{each.name}`: {each.failure.strip('.')}" for each in telling[:3]]))

  ops_to_probe(row, id): tables.probed_ops.get(id) or (row.ops if id.matches(r"^8\.[12]\.") else none)
  has_probe(row, id): id in tables.probes or ops_to_probe(row, id) != none
  probed(row, id): >-
    none if not running
    else (none if target.has_source else not_probed(row, "no probe tries this row, and there is no source to read"))
      if not has_probe(row, id)
    else not_probed(row, load_failure) if load_failure
    else ops_outcome([trial(f"op.{name}", id) for name in ops_to_probe(row, id)]) if ops_to_probe(row, id)
    else trial_outcome(row, trial(tables.probes[id], id))

  # For the research on a private backend, whose rows are not scored.
  probe_notes(sections): >-
    [{"id": each.id, "title": each.title, "note": outcome.evidence}
     for each in rules if running and not load_failure and each.section in sections and has_probe(each["row"], each.id)
     for outcome in [probed(each["row"], each.id)] if outcome and outcome.verified]
