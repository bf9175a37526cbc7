rationale: A forked child must not go on with its parent's device and generator state.
rows:
  - id: "7.4"
    order: 60
    priority: 2
    path: both
    title: "A fork handler guards the generator state"
    fix: "Reseed or refuse the device in a `pthread_atfork` handler."
let:
  concern: '"(?i)bad_?fork|forked|seed|generator|lazy_?init|device_init"'
  found: >-
    first(call for call in own_calls(["pthread_atfork", "register_fork_handler_for_device_init"])
          if call.file.text.matches(concern))
    or first(call for call in python_calls(source, ["register_at_fork", "register_after_fork"])
             if not is_pytorch_tree or names_device(call.file.relative)
             if call.file.text.matches(concern) and not call.file.relative.matches("dynamo|inductor|profiler"))
points: >-
  earns(2, found, f"A fork handler is installed at {found.place}") if found
  else runtime_lacks("`pthread_atfork`, `os.register_at_fork` and `register_after_fork` in the device's set-up")
tests:
  - name: a complete runtime
    sample: [bare, runtime]
    points: 2
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    points: 0
  - name: a handler in Python
    sample: bare
    files:
      torch_toy/state.py: |
        import os

        os.register_at_fork(after_in_child=mark_bad_fork)
    points: 2
  - name: a handler for something else
    sample: bare
    files:
      torch_toy/logs.py: |
        import os

        os.register_at_fork(after_in_child=reopen)
    points: 0
