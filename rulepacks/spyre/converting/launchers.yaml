id: spyre-launchers
title: Each launcher of the original has a twin that launches the conversion
severity: warn
rationale: >-
  The conversion needs a grid and arguments of its own, and the original's launchers must go on working. With the same
  parameters, the two can be called alike, and replay compares them on the same inputs.
data:
  # Code that only tries a launcher out.
  drivers: '^_*(main$|test(_|$)|bench)'
let:
  served: "[each.defined.name for each in wrapper_references(target.main)]"
  references: "[each for each in wrapper_references(original_file) if each.defined.name not in served]"
  # A helper that is handed the kernel launches it without naming it.
  places: >-
    [each.node for each in references]
    + [launch.node for original in originals if original.name not in served
       for launch in original.launches if launch.node]
  launchers: >-
    [each for each in dependents(wrapper_file, places)
     if not each.name.matches(this.data.drivers) or any(each.node.contains(place) for place in places)]
  used: "[each.node for each in references if any(launcher.node.contains(each.node) for launcher in launchers)]"

  top: wrapper_file.root
  twins: >-
    [{"launcher": each, "name": fresh_name(top, twin_name(each))} for each in launchers if each.name != "_"]
  kernel_twins: >-
    [{"node": each.node, "kernel": each.defined.name, "sources": imports_of(each.node) or [last(star_imports)],
      "name": fresh_name(top, each.node.text + "_spyre", [twin.name for twin in twins])}
     for each in references if each.node in used and each.node.kind == "identifier"]
  through_module: '[each for each in used if each.kind == "attribute"]'
  module: fresh_name(top, "spyre")
  imports: >-
    [{"node": statement,
      "text": import_kernels(statement, [twin for twin in kernel_twins if statement in twin.sources])}
     for statement in unique([statement for twin in kernel_twins for statement in twin.sources])]
    + [{"node": statement, "text": import_module(statement, module)}
       for statement in unique([statement for each in through_module
                                for statement in imports_of(first(each.find("(identifier) @root")))])]
  # PyTorch lets a second operator of one name replace the first.
  operator_names: >-
    [each for each in wrapper_file.find("(decorator (call (argument_list . (string (string_content) @name))))")
     if "::" in each.text]
  exported: >-
    [entry for each in globals_of(wrapper_file) if each.name == "__all__" for entry in each.node.find("(string) @entry")]
  changes: >-
    [[mention, twin.name] for twin in twins for mention in twin.launcher.mentions]
    + [[twin.node, twin.name] for twin in kernel_twins]
    + [[each.receiver, module] for each in through_module]
    + [[each.node, each.node.text + "\n" + each.text] for each in imports if each.node.function]
    + [[each, each.text + "_spyre"] for each in operator_names]
where: converting and len(launchers) > 0 and len(used) > 0
at: first(launchers)
evidence: Nothing in wrapper.py launches {target.main.name} as {listed([each.name for each in launchers])} launches the original.
fix: Add {listed([twin.name for twin in twins])}, with the same parameters.
rewrite:
  - each: each in imports if not each.node.function
    after: each.node
    insert: "{each.text}"
  - each: twin in twins for entry in exported if entry.value == twin.launcher.name
    replace: entry
    let:
      separator: '"\n" if entry.file.at_line(entry.line).text == entry.text + "," else " "'
    with: "{entry.text},{separator}{entry.text.replace(twin.launcher.name, twin.name)}"
  - let:
      copies: >-
        [copied(each.node, [change for change in changes if each.node.contains(change[0])]) for each in launchers]
      text: '"\n\n\n".join(copies)'
    when: none not in copies
    after: last(launchers).node
    insert: "\n\n{text}"

tests:
  - name: a launcher
    converting: true
    sample: started
    status: WARN
    after:
      - [wrapper.py, "import negate_kernel\n", "import negate_kernel\nfrom .spyre import negate_kernel as negate_kernel_spyre\n"]
      - - wrapper.py
        - "    return out\n"
        - |2
              return out


          def negate_spyre(x):
              out = torch.empty_like(x)
              n = x.numel()
              negate_kernel_spyre[(triton.cdiv(n, 64),)](x, out, n, BLOCK=64)
              return out
  - name: the wrapper launches the conversion already
    converting: true
    sample: started
    edit: [[wrapper.py, .original, .spyre]]
    after: []
  - name: a module import, a helper that is handed the kernel, a class, and names that are taken
    converting: true
    sample: started
    files:
      wrapper.py: |
        import original

        __all__ = ["negate"]
        negate_spyre = None

        def _run(kernel, x, n):  # expect: warn
            kernel[(n,)](x, x, n, BLOCK=1)

        class Negate:
            def forward(self, x, n):
                """Negates in place."""
                _run(original.negate_kernel, x, n)

        negate = Negate().forward

        def test_negate():
            negate(make(), 3)
    after:
      - [wrapper.py, "import original\n", "import original\nimport spyre\n"]
      - [wrapper.py, '["negate"]', '["negate", "negate_spyre_2"]']
      - - wrapper.py
        - "Negate().forward\n"
        - |
          Negate().forward


          def _run_spyre(kernel, x, n):
              kernel[(n,)](x, x, n, BLOCK=1)


          class NegateSpyre:
              def forward(self, x, n):
                  """Negates in place."""
                  _run_spyre(spyre.negate_kernel, x, n)


          negate_spyre_2 = NegateSpyre().forward
  - name: an import from the top of the repository
    converting: true
    sample: started
    edit: [[wrapper.py, from .original, from kernels.example.original], [wrapper.py, "negate(x):", "negate(x):  # expect: warn"]]
    says: "`negate`"
