id: twin-knows-its-kernel
title: A launcher's twin does not ask which kernel it was given
severity: warn
rationale: >-
  A launcher that takes its kernel as an argument may have branches for other kernels. The conversion starts with the
  original's parameters, so its twin needs the original's branch, and must not stray into another as parameters are added.
each: >-
  twin in (twin_launchers if converting else [])
  for branching in twin.node.find("(if_statement condition: (comparison_operator)) @branching")
let:
  test: branching.field("condition")
  left: test.children[0]
  right: test.children[-1]
  operator: '" ".join(test.text.removeprefix(left.text).removesuffix(right.text).split())'
  asks_for_parameter: right.name == "arg_names" and left.kind == "string" and operator in ["in", "not in"]
  subject: right.receiver if asks_for_parameter else left
  default: >-
    first(each.field("value") for each in branching.function.field("parameters").children
          if each.field("name").text == subject.text and len(subject.definitions) == 1 and each.contains(subject.definitions[0]))
  kernel: first(each.defined.name for each in wrapper_references(target.main) if each.node == default)
  original: first(each for each in originals if each.name == kernel)
  answer: >-
    left.value in parameter_names(original) if asks_for_parameter
    else none if operator not in ["is", "is not", "==", "!="]
    else true if right.text == default.text
    else false if any(each.text.matches(r"\bspyre\b") for each in imports_of(right))
    else none
  holds: answer != (operator in ["not in", "is not", "!="])
  alternative: branching.field("alternative")
  taken: branching.field("consequence") if holds else alternative.field("body")
  unreached: >-
    [each for each in branching.parent.children
     if each.line > branching.end_line and last(taken.children).kind in ["return_statement", "raise_statement"]]
where: original != none and len(test.children) == 2 and answer != none and (holds or alternative.kind != "elif_clause")
at: test
evidence: "`{test.text}` is {'always' if holds else 'never'} true of the kernel that `{twin.name}` is for."
fix: Keep only the branch that is taken.
rewrite:
  - {when: taken != none, replace: branching, with: "{taken}"}
  - {when: taken == none, delete: branching}
  - delete: unreached

tests:
  - name: by identity and by parameter
    converting: true
    sample: started
    files:
      wrapper.py: |
        from .original import negate_kernel
        from .spyre import negate_kernel as converted

        def negate(x, n, kernel_fn=negate_kernel):
            if kernel_fn is negate_kernel:
                kernel_fn[(n,)](x, x, n, BLOCK=1)

        def negate_spyre(x, n, kernel_fn=converted):
            if "rows" in kernel_fn.arg_names:  # expect: warn
                grid = (32,)
            else:
                size = n
                grid = (size,)
            if kernel_fn is not converted:  # expect: warn
                return None
            kernel_fn[grid](x, x, n, BLOCK=1)
    after:
      wrapper.py: |
        from .original import negate_kernel
        from .spyre import negate_kernel as converted

        def negate(x, n, kernel_fn=negate_kernel):
            if kernel_fn is negate_kernel:
                kernel_fn[(n,)](x, x, n, BLOCK=1)

        def negate_spyre(x, n, kernel_fn=converted):
            size = n
            grid = (size,)
            kernel_fn[grid](x, x, n, BLOCK=1)
  - name: other questions stay
    converting: true
    sample: started
    files:
      wrapper.py: |
        from .original import negate_kernel
        from .spyre import negate_kernel as converted

        def negate(x, n, kernel_fn=negate_kernel):
            kernel_fn[(n,)](x, x, n, BLOCK=1)

        def negate_spyre(x, n, kernel_fn=converted):
            if n == 0:
                return
            kernel_fn[(n,)](x, x, n, BLOCK=1)
    after: []
