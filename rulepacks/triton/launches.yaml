# Where block sizes, element types and grids come from. `--assume` and `# rulecheck: assume` comments override them.
tables:
  launches:
    tests: {tests: "test_{name}*.py"}
    program_attributes: {arg_names: parameter names, params: parameter records, fn: itself}
    provider: {keyword: params, parameter: request, attribute: param}
    libraries: [torch, triton, numpy, pytest, math, copy, functools, itertools, typing, os, sys, inspect, types, dataclasses]
    measures: [shape, size, numel, nelement]
    tensor_spellings: {stride: stride, extent: "{tensor}.shape[{axis}]", elements: "{tensor}.numel()"}
    keeps_type: [_like, contiguous, clone, view, reshape, flatten, squeeze, detach, cuda, cpu, to, t, transpose, permute,
      new_empty, new_zeros]
    wrappers: [torch.library.wrap_triton, torch.library.capture_triton, torch._library.wrap_triton,
      torch._library.capture_triton, triton.autotune]
    runner: {method: run, grid: grid, warmup: warmup}
    tuner: {decorator: triton.autotune, choices: configs, choice: triton.Config, values: kwargs}
    derivers: [triton.heuristics]
    parametrizers: [pytest.mark.parametrize, pytest.param, pytest.fixture]
