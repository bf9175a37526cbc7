# The two lists that every operator row reads: the backend's kernels, and what could not be explained.
define:
  # name  The operator as the dispatcher spells it, without `aten::`: `add.out`, `relu`. `add.*` is every overload of
  #       `add`, as a table behind `__torch_dispatch__` may have it. `*` is a catch-all.
  # key   The dispatch key.
  # kind  `native`, `cpu`, `throws` or `fallthrough`.
  # at    The registration: anything with a place, or none.
  kernel_record(name, key, kind, at): >-
    {"name": name.removeprefix("aten::").removesuffix(".default"), "key": key, "kind": kind, "at": at}
  # Something that may hold more kernels. `why` is a sentence that names the file. `names` are the operators that it may
  # serve, spelt as above, or none for any.
  unexplained(at, why, names): '{"at": at, "why": why, "names": names}'

  backend_kernels: dumped_kernels if dump else source_kernels
  unexplained_kernels: dumped_unexplained if dump else source_unexplained

  # The checklist's operators that a kernel serves.
  kernels_by_stem: >-
    grouped([{"stem": stem_of(name), "op": op} for name, op in tables.operator_of_kernel.items()], "stem")
  operators_served(name): >-
    unique([each.op for each in kernels_by_stem.get(stem_of(name))]) if name.endswith(".*")
    else present([tables.operator_of_kernel.get(name)])
  served: >-
    [{"op": op, "name": k.name, "kind": k.kind, "at": k.at} for k in backend_kernels
     if k.key in [dispatch_key, "Autograd" + dispatch_key] for op in operators_served(k.name)]
  catch_alls_on(key): '[k for k in backend_kernels if k.name == "*" and k.key == key]'
  cpu_catch_all: first(k.at for k in catch_alls_on(dispatch_key) if k.kind == "cpu")
  refused_operators: '[k.op for k in served if k.kind == "throws"]'
  native_kernels: unique([k for k in served if k.kind == "native"], "op")
  native_operators: '[k.op for k in native_kernels]'
  reachable_operators: native_operators + [k.op for k in served if k.kind == "cpu"]
  routes_of(name): >-
    tables.operator_routes[name] + [route for each in present([tables.earlier_routes.get(name)])
                                    if version(pytorch_version) < version(each.before) for route in each.routes]
  route_to(name, operators): >-
    first(route for route in routes_of(name) if all(op in operators for op in route))
    if tables.operator_routes[name][0][0] in operators or tables.operator_routes[name][0][0] not in refused_operators else none
