# The files in which conversions and fixtures keep their launches. The `triton` library says how host code is read.
tables:
  launches:
    tables:
      - {file: meta.py, entries: VARIANTS, program: kernel_fn, types: SIGNATURE, choices: params, constants: constexpr,
        grid: grid, base: base, default: default}
      - {file: lower.py, entries: VARIANTS, program: KERNEL, types: SIGNATURE, values: CONSTEXPRS, grid: GRID}
      - {file: wrapper.py, types: SIGNATURE, values: CONSTEXPR, grid: GRID}
    sites: [wrapper.py]
    counterpart: original.py
