rationale: A fallback on the Autograd key decides how gradients are recorded for operators with no kernel there.
rows:
  - id: 8.4.1
    order: 95
    priority: 1
    path: both
    title: Fallback on the Autograd key
    fix: Call `m.fallback(...)` in a `TORCH_LIBRARY_IMPL(_, Autograd<Key>, m)` block.
let:
  autograd_at: first(catch_alls_on("Autograd" + dispatch_key)).at
points: >-
  earns(2, autograd_at, f"Registered on `Autograd{dispatch_key}` at {autograd_at.place}") if autograd_at
  else unless_unexplained(absent(f"a `fallback` on `Autograd{dispatch_key}`; PyTorch's default applies"), [] if dump else possible_catch_alls)
tests:
  - name: each kind on its own key
    sample: [bare, cpp_fallbacks]
    points: 2
  - name: the same from Python
    sample: [bare, python_fallbacks]
    points: 2
  - name: an autocast fallthrough, a fallback that throws and a comment earn nothing
    sample: [bare, fallback_decoys]
    points: 0
  - name: a fallthrough in a template is not a CPU fallback
    sample: [bare, fallthrough_template]
    points: 0
