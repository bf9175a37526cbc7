# What the rows about `torch.compile` say when a registration is not found.
define:
  dynamo_users: codebase([] if is_pytorch_tree else present(source.containing(["_dynamo", "torch.compiler"], "python")))
  own_compiler: >-
    first(use for file in dynamo_users.containing("register_backend", "python")
          for use in file.find("[(call function: (_) @use) (decorator [(identifier) (attribute)] @use)]")
          if use.text.endswith("register_backend") and use.resolved.startswith(["torch._dynamo", "torch.compiler"]))
    or first(entry_points(packaging_files(["setup.py", "pyproject.toml", "setup.cfg", "entry_points.txt"]), "torch_dynamo_backends")).node
  compiler_lacks(sought): >-
    may_earn_more(0, none, f"PyTorch itself may do this for `{dispatch_key}`, and its source is not here. Looked for {sought}")
      if path == "in-tree-key" and dispatch_key in tables.runtime.supplied_by_pytorch
    else earns(0, own_compiler, f"Has its own `torch.compile` backend, at {own_compiler.place}, but not {sought}") if own_compiler
    else absent(sought)
