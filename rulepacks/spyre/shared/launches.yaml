# Where block sizes, element types and grids come from. `--assume` and `# rulecheck: assume` comments override them.
tables:
  launches:
    tables:
      - {file: meta.py, entries: VARIANTS, program: kernel_fn, types: SIGNATURE, choices: params, constants: constexpr,
        grid: grid, base: base, default: default}
      - {file: lower.py, entries: VARIANTS, program: KERNEL, types: SIGNATURE, values: CONSTEXPRS, grid: GRID}
      - {file: wrapper.py, types: SIGNATURE, values: CONSTEXPR, grid: GRID}
    sites: [wrapper.py]
    tests: {tests: "test_{name}*.py"}
    program_attributes: {arg_names: parameter names, params: parameter records, fn: itself}
    provider: {keyword: params, parameter: request, attribute: param}
    counterpart: original.py
    libraries: [torch, triton, numpy, pytest, math, copy, functools, itertools, typing, os, sys, inspect, types, dataclasses]
    measures: [shape, size, numel, nelement]
    keeps_type: [_like, contiguous, clone, view, reshape, flatten, squeeze, detach, cuda, cpu, to, t, transpose, permute,
      new_empty, new_zeros]
    derivers: [triton.heuristics]
    parametrizers: [pytest.mark.parametrize, pytest.param, pytest.fixture]
