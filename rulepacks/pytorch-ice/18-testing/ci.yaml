rationale: Tests protect a backend only if CI runs them.
rows:
  - {id: 18.3.1, order: 191, priority: 2, path: both, title: Device-generic tests run in CI,
    fix: Run tests made with instantiate_device_type_tests in CI.}
let:
  generic_tests: ci_upstream_suite or device_generic_case
points: >-
  without_tests_in_ci if without_tests_in_ci
  else earns(2, ci_test_run, f"CI runs tests at {ci_test_run.place}; device-generic ones are at {generic_tests.place}")
    if generic_tests
  else earns(0, ci_test_run, f"CI runs tests at {ci_test_run.place}, but none uses `instantiate_device_type_tests`")
tests:
  - name: a nightly run of the generic tests
    sample: [bare, nightly_ci]
    points: 2
  - name: the CI of a vendored library is not the backend's
    sample: bare
    files:
      third_party/lib/ci/run.sh: PYTORCH_TESTING_DEVICE_ONLY_FOR=toy pytest tests
    points: 0
  - name: a script that the workflow runs is part of the CI
    sample: bare
    files:
      .github/workflows/ci.yml: "jobs: {all: {steps: [{run: ./tools/verify.sh}]}}"
      tools/verify.sh: PYTORCH_TESTING_DEVICE_ONLY_FOR=toy pytest tests
    points: 2
  - name: a job in another repository may run the tests
    sample: bare
    files:
      .github/workflows/ci.yml: "jobs: {all: {uses: toy/farm/.github/workflows/all.yml@main}}"
    says: another repository
    points: 0
  - name: CI that only lints runs no tests
    sample: [bare, lint_only_ci]
    points: 0
