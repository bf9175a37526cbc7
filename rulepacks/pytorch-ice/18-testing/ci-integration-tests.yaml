rationale: Shared integration tests find the faults that a backend's own tests miss.
rows:
  - {id: 18.3.3, order: 193, priority: 3, path: both, title: CI is tied to `pytorch-integration-tests`,
    fix: Add the backend to pytorch-integration-tests.}
let:
  use: in_ci("pytorch-integration-tests")
points: >-
  without_ci if not ci_files
  else earns(2, use, f"Used at {use.place}") if use
  else absent("`pytorch-integration-tests` in the CI files")
tests:
  - name: a nightly run of the generic tests
    sample: [bare, nightly_ci]
    points: 2
  - name: the CI of a vendored library is not the backend's
    sample: bare
    files:
      third_party/lib/ci/run.sh: PYTORCH_TESTING_DEVICE_ONLY_FOR=toy pytest tests
    points: 0
  - name: a comment in a workflow earns nothing
    sample: [bare, lint_only_ci]
    points: 0
