rationale: A change in PyTorch breaks a backend unnoticed, unless CI runs the tests again when PyTorch moves.
rows:
  - {id: 18.3.2, order: 192, priority: 2, path: both, title: CI follows changes in PyTorch,
    fix: "Test against PyTorch's nightly on a schedule, or receive its dispatches."}
let:
  follows_pytorch: ci_follows_pytorch
points: >-
  without_tests_in_ci if without_tests_in_ci
  else earns(2, follows_pytorch, f"Triggered at {follows_pytorch.file.relative}:{follows_pytorch.line}; tests run at {ci_test_run.place}") if follows_pytorch
  else absent("a received `repository_dispatch`, or a schedule that takes PyTorch's nightly or main branch")
tests:
  - name: a nightly run of the generic tests
    sample: [bare, nightly_ci]
    points: 2
  - name: the CI of a vendored library is not the backend's
    sample: bare
    files:
      third_party/lib/ci/run.sh: PYTORCH_TESTING_DEVICE_ONLY_FOR=toy pytest tests
    points: 0
  - name: CI that only lints runs no tests
    sample: [bare, lint_only_ci]
    points: 0
