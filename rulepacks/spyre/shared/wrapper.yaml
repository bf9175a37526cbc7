# How wrapper.py gets at the kernels.
define:
  wrapper_file: target.file("wrapper.py")

  # The kernels of a file, and the host code there that launches them.
  launchables(file): dependents(file, [kernel.node for kernel in entry_points(file)])
  imports_of(name): '[each for each in name.definitions if each.kind.startswith("import_")]'
  star_imports: wrapper_file.find("(import_from_statement (wildcard_import)) @statement")
  # The names in wrapper.py that stand for one of those: `kernel` after an import of it, or `module.kernel`.
  wrapper_references(file):
    let:
      imported: >-
        [name for name in wrapper_file.find("(identifier) @name")
         if imports_of(name) or star_imports and name.resolved and not name.definitions]
      through_module: >-
        [name for name in wrapper_file.find("(attribute) @name") if imports_of(first(name.find("(identifier) @root")))]
    value: >-
      [{"node": name, "defined": defined} for name in imported + through_module for defined in launchables(file)
       if known(python_object(name)) and python_object(name).node and defined.node.contains(python_object(name).node)]
  # The names that wrapper.py asks of a file, whether or not it has them.
  names_taken_from(file): >-
    [name for statement in wrapper_file.find("(module (import_from_statement) @statement)")
     if statement.field("module_name").text.removeprefix(".") + ".py" == file.name
     for name in statement.find("[(import_from_statement name: (dotted_name) @name) (aliased_import name: (_) @name)]")]
    + [each.field("attribute") for each in wrapper_file.find("(attribute object: (identifier)) @each")
       if imports_of(each.receiver) and known(each.receiver.resolved)
       if each.receiver.resolved.removeprefix(".") + ".py" == file.name]

  # What wrapper.py defines to launch spyre.py.
  spyre_launchers: >-
    dependents(wrapper_file, [each.node for each in wrapper_references(target.main)]
                             + [launch.node for kernel in kernels for launch in kernel.launches])
  unlaunched: >-
    [kernel.name for kernel in kernels if not any(launch.node for launch in kernel.launches)] if converting else []
  # The launchers that are copies of another launcher.
  twin_launchers: >-
    [each for each in spyre_launchers
     if any(each.name.startswith(twin_name(other)) for other in globals_of(wrapper_file))]
  globals_of(file): dependents(file, file.root.children)

  twin_name(defined): >-
    defined.name + ("_SPYRE" if defined.name == defined.name.upper() else "Spyre" if defined.name.matches("^_*[A-Z]") else "_spyre")
  # Imports of spyre.py, in the style of a statement that imports the original.
  module_beside(dotted): >-
    dotted.removesuffix("original") + "spyre" if dotted.split(".")[-1] == "original"
    else dotted + "spyre" if dotted.endswith(".") else dotted + ".spyre"
  import_kernels(statement, twins): >-
    f"from {module_beside(statement.field('module_name').text)} import "
    + ", ".join(unique([f"{twin.kernel} as {twin.name}" for twin in twins]))
  import_module(statement, name):
    let:
      package: statement.field("module_name").text
      written: '[each.text for each in statement.find("(dotted_name) @name")]'
      dotted: >-
        "spyre" if package
        else module_beside(first(each for each in written if each.split(".")[-1] == "original") or written[0])
    value: >-
      (f"from {package} " if package else "") + f"import {dotted}" + (f" as {name}" if name != dotted else "")

samples:
  # A conversion as `convert` starts it.
  started:
    original.py: &negate |
      import triton
      import triton.language as tl

      @triton.jit
      def negate_kernel(x_ptr, out_ptr, n, BLOCK: tl.constexpr):
          offs = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
          tl.store(out_ptr + offs, -tl.load(x_ptr + offs, mask=offs < n), mask=offs < n)
    spyre.py: *negate
    wrapper.py: |
      import torch
      import triton

      from .original import negate_kernel


      def negate(x):
          out = torch.empty_like(x)
          n = x.numel()
          negate_kernel[(triton.cdiv(n, 64),)](x, out, n, BLOCK=64)
          return out
