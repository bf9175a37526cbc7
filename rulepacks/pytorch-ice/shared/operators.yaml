# The kernels that the source registers. Each way of registering has a file of its own:
#
#   cpp-kernels.yaml     `m.impl` in a `TORCH_LIBRARY_IMPL` block, through macros, helpers and tables
#   python-kernels.yaml  `torch.library`, and tables behind `__torch_dispatch__`
#   listed-kernels.yaml  the YAML that a code generator reads
#   generator-lists.yaml a generator's list in any other form
#   kernel-bodies.yaml   whether a kernel runs on the device, runs on the CPU, or throws
#   unexplained.yaml     what may register more than these found
#
# To add a way, make a list of `kernel_record`s, and add it to `dispatcher_kernels`.
define:
  dispatcher_kernels: cpp_kernels + stub_kernels + python_kernels + listed_kernels
  source_kernels: dispatcher_kernels + (table_kernels if tables_serve_the_device else [])

  # The dispatcher's operator for a name in the checklist, as against those that PyTorch can build it on.
  own_operator(name): tables.operator_routes[name][0][0]
  checklist_operators_in(kernels): >-
    unique([op for k in kernels if k.key == dispatch_key and k.kind == "native" for op in operators_served(k.name)])

  # A table behind `__torch_dispatch__` may belong to a tool, such as a counter of operations. It is the backend's way
  # to its kernels if it serves more than the dispatcher does.
  tables_serve_the_device: len(checklist_operators_in(table_kernels)) > len(checklist_operators_in(dispatcher_kernels))
