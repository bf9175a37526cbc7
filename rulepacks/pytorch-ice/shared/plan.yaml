# How a report groups the rows: into the parts of the score, and into the jobs of the plan.

parts:
  implemented:
    title: Implemented
    about: Source rows. They show that a thing is written and registered, not that it works.
  proved:
    title: Proved
    about: >-
      Behaviour rows.
      {"A test that exists is taken on trust, and counts in full." if param.trust_tests
       else "One counts in full when a probe or a test is seen to pass, and in part when a test only exists."}
    rows: ["1.1.5", "1.2.6", "4.3", "5.[67]", "6.6", "7.8", "8.2.type-casting", "8.3.*", "9.3", "10.[2-9]", "11.[237]",
      "12.[3-79]", "13.[2-7]", "14.[3-9]", "15.[2367]", "16.*", "17.2", "18.1.*", "19.*", "20.*", "21.*"]
  tested:
    title: Tests and CI
    about: Whether each area has tests, and CI runs them.
    rows: ["18.2.*", "18.3.*"]

define:
  results_advice: >-
    "Run them on the device with `pytest --junitxml=results.xml` or `ctest --output-junit results.xml`,"
    + " and pass the file as `--test-results results.xml`."
  is_about_registrations(id): >-
    id.matches(r"^(8\.[1245]\.|10\.1$|11\.[156]$|17\.1$)") and id not in ["8.2.type-casting", "8.5.4"]

# A row that is short of 2 points goes to the first job that takes it. The report orders the jobs by level and
# priority, and those that tie as they stand here.
plan:
  # Work to build. These take verified rows: what is known to be missing, and what was seen to fail.
  name-the-device:
    title: Register the device with PyTorch
    rows: ["1.1.*", "9.[23]"]
    how: >-
      {"On import, rename PrivateUse1, register the device module, then generate the `Tensor` and `Module` methods."
       if path == "pu1" else "The device needs a type, a dispatch key, and members of `Tensor` that name it."}
      Everything else reaches the device by this name.
  device-module:
    title: Complete the device module's basic functions
    rows: ["1.2.[347]", "9.[145]"]
    how: >-
      Libraries find out whether they can use the device through `torch.{backend}`. Each function is a thin wrapper over
      the driver, and each counts in two sections.
  hooks:
    title: Complete the accelerator hooks
    rows: ["2.*"]
    how: >-
      These are all methods of one class, derived from `at::PrivateUse1HooksInterface`, whose instance goes to
      `at::RegisterPrivateUse1HooksInterface` when the library loads. Most can forward to the guard, the allocator or the
      generator. Mark each `override`, so that the compiler checks its signature.
  guard:
    title: Complete the device guard
    rows: ["3.*", "1.2.[1256]", "9.[6-9]", "9.10"]
    how: >-
      One class, derived from `c10::impl::DeviceGuardImplInterface` and registered for `{dispatch_key}`, keeps each
      thread's current device and stream. PyTorch switches devices through it, and `torch.accelerator` rests on it.
  allocator:
    title: Give PyTorch the device's allocator
    rows: ["5.[126]"]
    how: >-
      Every tensor's storage comes from the allocator that is installed for the device type. When memory runs out, raise
      `c10::OutOfMemoryError` with the size that was asked for.
  pinned-memory:
    title: Support pinned host memory
    rows: ["5.[37]", "16.*"]
    how: >-
      Allocate page-locked memory through the driver, and hand that allocator to PyTorch. `pin_memory=True` and
      `non_blocking=True` both rest on it.
  memory-statistics:
    title: Report and release device memory
    rows: ["5.[4589]", "5.10"]
    how: >-
      Count the allocated, peak and reserved bytes in the allocator, and offer them in `torch.{backend}` under the names
      that `torch.cuda` uses.
  first-kernels:
    title: Register the kernels that every tensor needs
    rows: ["8.1.*", "8.2.memory-ops", "8.2.type-casting"]
    how: >-
      Allocation, copies and `.item()` come before any other operator, as even a CPU fallback needs them. Register them
      in `TORCH_LIBRARY_IMPL(aten, {dispatch_key}, m)`, or with `torch.library`.
  kernels:
    title: Fill the gaps in operator coverage
    rows: ["8.2.*"]
    how: >-
      Register a kernel on `{dispatch_key}` for each operator that the notes name. One that runs on the CPU earns half.
      Where PyTorch builds an operator on its `.out` form or on other operators, those are enough.
  models:
    title: Make the reference models run
    rows: ["8.3.*"]
    how: Run each model on the CPU and on the device, and mend the first operator that is missing or whose output differs.
  autograd:
    title: Register on the autograd key
    rows: ["10.1", "8.4.1"]
    how: >-
      PyTorch's own derivative formulas serve any device that has the backward kernels. Say on the backend's autograd
      key what happens to an operator that has no formula.
  gradients:
    title: Make gradients work on the device
    rows: ["10.*"]
    how: Register the backward kernels that the notes name, and compare each gradient with the CPU's.
  fallbacks:
    title: Cover the operators that have no kernel
    rows: ["8.4.*"]
    how: >-
      A boxed function that calls `at::native::cpu_fallback`, registered in `TORCH_LIBRARY_IMPL(_, {dispatch_key}, m)`,
      lets a model run while its kernels are still being written. An operator that only reads metadata can fall through.
  custom-operators:
    title: Offer the device's own operators through the dispatcher
    rows: ["8.5.*"]
    how: >-
      Give each a schema in the backend's own namespace, a kernel on `{dispatch_key}` and a fake kernel, so that
      `torch.compile` can trace it. `torch.library.opcheck` tests all three.
  autocast:
    title: Support mixed precision
    rows: ["11.*"]
    how: >-
      On the backend's autocast key, let every operator fall through, then list those to run in low precision and those
      to keep in float32. The lists in PyTorch's `ATen/autocast_mode.h` are a good start.
  compile:
    title: Plug into `torch.compile`
    rows: ["12.*"]
    how: >-
      Dynamo learns about a device from the `DeviceInterface` that is registered under its name. That is needed with a
      compiler backend of your own too. An Inductor code generator is optional.
  serialization:
    title: Save and load device tensors
    rows: ["13.*"]
    how: >-
      `torch.save` copies each storage to the CPU, and `torch.load` copies it back. Whatever else a tensor carries, such
      as a layout, needs a pair of functions that write and read it.
  process-group:
    title: Provide a process group
    rows: ["14.[123]"]
    how: >-
      Derive a class from `c10d::Backend` over the device's communication library, and register it for `{backend}`, so
      that `init_process_group` finds it.
  collectives:
    title: Implement the missing collectives
    rows: ["14.[a-z]*"]
    how: >-
      Each is a method of the process group that starts the transfer and returns a `Work`. DDP needs `all_reduce`,
      `broadcast` and `all_gather`; FSDP and tensor parallelism need `reduce_scatter` too.
  parallelism:
    title: Make the parallel strategies work
    rows: ["14.*"]
    how: Start with two processes on one host, and compare each step's result with that of one process.
  tests:
    title: Test the areas that have no test
    rows: ["18.2.*"]
    how: One test for each area is a start. It must put work on the device, and not be skipped.
  upstream-tests:
    title: Pass PyTorch's device-generic tests
    rows: ["18.1.*"]
    how: Instantiate PyTorch's own suites for the device, and keep a list of the failures that shrinks.
  ci:
    title: Follow PyTorch in CI
    rows: ["18.3.*"]
    how: Run the device's tests against PyTorch's main branch, so that a breaking change shows before it is released.
  dtypes:
    title: Support the dtypes that fail
    rows: ["19.*"]
    how: >-
      Creation, copies and arithmetic must all accept the dtype. Where the hardware lacks one, compute in a wider type
      and convert back.
  numerics:
    title: Bring results within tolerance
    rows: ["20.*"]
    how: Accumulate reductions and matrix products in float32, and in a fixed order.
  autoload:
    title: Load with `import torch`
    rows: ["4.*"]
    how: >-
      Declare an entry point in the group `torch.backends`, whose function registers the device. Scripts then need no
      import of their own.
  streams:
    title: Support streams and events
    rows: ["6.*"]
    how: >-
      Implement the guard's stream and event methods over the driver's queues. `torch.Stream` and `torch.Event` then work,
      and the device module can offer them as they are.
  generator:
    title: Give the device a random number generator
    rows: ["7.*"]
    how: >-
      Keep one default generator for each device, derived from `c10::GeneratorImpl`. The module's functions for seeds and
      state are thin wrappers over it.
  profiler:
    title: Show device activity in the profiler
    rows: ["15.*"]
    how: >-
      `ProfilerStubs` gives each operator's time from a pair of events. A Kineto plugin adds the kernels themselves, tied
      to their operators by correlation ids.
  quantization:
    title: Support quantized tensors
    rows: ["17.1"]
    how: Start with `quantize_per_tensor` and `dequantize`, on the backend's quantized key.
  storage:
    title: Carry the device's own data in tensors
    rows: ["17.3"]
    how: >-
      This matters only if a tensor needs more than an address and strides, such as a tiled layout. If it does not, answer
      the row as N/A.
  onnx:
    title: Export to ONNX from the device
    rows: ["17.2"]
    how: The exporter traces with fake tensors, so each custom operator needs a fake kernel and a translation.
  ecosystem:
    title: Make the libraries that fail work
    rows: ["21.*"]
    how: Most libraries choose a device by name. Look first for a check for `cuda` that leaves `{backend}` out.

  # Evidence to supply. These take unverified rows, which may deserve more than they have.
  give-the-source:
    title: Give the backend's source
    kind: evidence
    where: not target.has_source and not has_probe(row, this.id)
    how: No probe tries these rows. Name the backend's folder, wheel or repository in the same command.
  submodules:
    title: Check out the submodules
    kind: evidence
    where: absent_submodules and "submodule" in note
    how: >-
      These rows may be met in code that is not here. Run `git submodule update --init`, and score again. For operators,
      the dispatcher's own list serves too: run the script that `rulecheck print-script registrations --pack pytorch-ice`
      prints, and pass its output as `--set registrations=FILE`.
  dispatcher:
    title: Give the dispatcher's own list of kernels
    kind: evidence
    where: target.has_source and not param.registrations and is_about_registrations(this.id)
    how: >-
      The source registers things in a way that could not be followed. Where the backend is installed, run the script that
      `rulecheck print-script registrations --pack pytorch-ice` prints, and pass its output as `--set registrations=FILE`.
  probes:
    title: Run the probes on the device
    kind: evidence
    where: not running and has_probe(row, this.id)
    how: >-
      On a machine with the device, add `--run`, and `--python` if the backend is installed in another environment. No
      test needs writing. A probe that fails turns its row into work to build. Where the backend has tests of its own,
      their results serve too, as `--test-results results.xml`.
  blocked-probes:
    title: Give the probes what they lacked
    kind: evidence
    where: running and has_probe(row, this.id)
    how: Each row's note says why it was not probed, such as a missing library or a second device. Supply that, and run again.
  test-results:
    title: Give the results of the tests that exist
    kind: evidence
    where: row.words and points > 0
    how: The backend has a test for each of these rows, which was not seen to pass. {results_advice}
  new-tests:
    title: Write tests for what no probe tries
    kind: evidence
    where: row.words
    how: No test of these was found, so they may work or not. Write one for each. {results_advice}
  answers:
    title: Settle the rest by reading the code
    kind: evidence
    how: >-
      Each row's note names what could not be followed. Where the row is met, say so in a file for `--answers`. Where it is
      not, it is work to build.
