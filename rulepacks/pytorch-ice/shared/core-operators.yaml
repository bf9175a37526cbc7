# How the backend serves each core ATen operator, for the file beside the report.
metadata:
  core_operators: core_operators

define:
  device_kernels_by_name: >-
    grouped([k for k in backend_kernels if k.key in [dispatch_key, "Autograd" + dispatch_key] and k.kind != "fallthrough"], "name")
  served_by_operator: grouped(served, "op")
  kernels_named(name): device_kernels_by_name.get(name, []) + device_kernels_by_name.get(name.split(".")[0] + ".*", [])
  # A step of a route is one of the checklist's operators, or a single overload.
  step_kinds(step): '[k.kind for k in served_by_operator.get(step, []) + kernels_named(step)]'
  route_of_kinds(routes, kinds): >-
    first(route for route in routes if all(any(kind in kinds for kind in step_kinds(step)) for step in route))

  doubts_by_stem: >-
    grouped([{"stem": name.split(".")[0], "why": each.why} for each in unexplained_kernels
             for name in (["*"] if each.names == none else each.names)], "stem")
  core_status(name, status, detail): '{"name": name, "status": status, "detail": detail}'
  core_operator(name, entry):
    let:
      own: '[k for each in entry["kernels"] for k in kernels_named(each)]'
      native: first(k for k in own if k.kind == "native")
      other: first(own)
      routes: entry.get("routes") or []
      route: route_of_kinds(routes, ["native"])
      slow_route: route_of_kinds(routes, ["native", "cpu"])
      # No catch-all can allocate, and PyTorch's own kernel for a convolution throws before one is asked.
      catch_all: >-
        first(k for k in device_kernels_by_name.get("*") if k.key == dispatch_key and k.kind != "throws")
        if not name.startswith(["empty", "convolution"]) else none
      doubt: >-
        first(each.why for related in ["*"] + entry["kernels"] + [step for steps in routes for step in steps]
              for each in doubts_by_stem.get(related.split(".")[0]))
    value: >-
      core_status(name, "native", f"`{native.name}` at {native.at.place}") if native
      else core_status(name, "CPU", f"`{other.name}` at {other.at.place}") if other.kind == "cpu"
      else core_status(name, "missing", f"`{other.name}` at {other.at.place} throws") if other
      else core_status(name, "decomposed", f"PyTorch builds it on {listed(route)}" if route else "PyTorch needs no kernel for it")
        if route != none
      else core_status(name, "unknown", doubt) if doubt
      else core_status(name, "unknown", "A composite, whose calls are not recorded") if entry.get("routes", []) == none
      else core_status(name, "CPU", f"PyTorch builds it on {listed(slow_route)}, which reaches the CPU") if slow_route
      else core_status(name, "CPU", f"The catch-all at {catch_all.at.place}") if catch_all.kind == "cpu"
      else core_status(name, "unknown", f"The catch-all at {catch_all.at.place} may serve it") if catch_all
      else core_status(name, "missing", f"Register `{entry['kernels'][0]}`" + (f", or {listed(routes[0])}" if routes else ""))
  lists_core_operators: is_scored and target.has_source
  core_operators: >-
    {"release": tables.core_release, "file": core_operators_file, "from_dispatcher": dump != none,
     "operators": [core_operator(name, entry) for name, entry in tables.core_operators.items()]}
    if lists_core_operators else none
  core_operators_file: f"torch_readiness_operators_{backend}.md"
