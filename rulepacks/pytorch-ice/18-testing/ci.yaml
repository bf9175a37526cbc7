rationale: Tests protect a backend only if CI runs them, and runs them again when PyTorch moves.
rows:
  - {id: 18.3.1, order: 191, priority: 2, path: both, title: Device-generic tests run in CI, kind: generic,
    fix: Run tests made with instantiate_device_type_tests in CI.}
  - {id: 18.3.2, order: 192, priority: 2, path: both, title: CI follows changes in PyTorch, kind: follows,
    fix: "Test against PyTorch's nightly on a schedule, or receive its dispatches."}
  - {id: 18.3.3, order: 193, priority: 3, path: both, title: CI is tied to `pytorch-integration-tests`, kind: integration,
    fix: Add the backend to pytorch-integration-tests.}
let:
  found: >-
    in_ci("pytorch-integration-tests") if row.kind == "integration"
    else ci_follows_pytorch if row.kind == "follows"
    else ci_upstream_suite or device_generic_case
  place: found.place if row.kind != "follows" else f"{found.file.relative}:{found.line}"
points: >-
  absent("CI files, such as workflows or a Jenkinsfile") if not ci_files
  else (earns(2, found, f"Used at {place}") if found else absent("`pytorch-integration-tests` in the CI files"))
    if row.kind == "integration"
  else may_earn_more(0, ci_hand_off, f"CI runs no tests here, but starts a job in another repository at {ci_hand_off.place}")
    if not ci_test_run and ci_hand_off
  else earns(0, none, f"CI runs no tests: no test command in {plural(ci_files, 'file')}") if not ci_test_run
  else earns(2, ci_test_run, f"CI runs tests at {ci_test_run.place}; device-generic ones are at {place}")
    if found and row.kind == "generic"
  else earns(2, found, f"Triggered at {place}; tests run at {ci_test_run.place}") if found
  else earns(0, ci_test_run, f"CI runs tests at {ci_test_run.place}, but none uses `instantiate_device_type_tests`")
    if row.kind == "generic"
  else absent("a received `repository_dispatch`, or a schedule that takes PyTorch's nightly or main branch")
tests:
  - name: a nightly run of the generic tests
    sample: bare
    files:
      .github/workflows/nightly.yml: |
        on:
          schedule: [{cron: "0 3 * * *"}]
        jobs:
          test:
            steps:
              - run: pip install --pre torch
              - run: pytest tests
          shared:
            uses: pytorch/pytorch-integration-tests/.github/workflows/run.yml@main
      tests/test_generic.py: |
        class TestAdd(TestCase):
            def test_add(self, device):
                torch.ones(1, device=device)
        instantiate_device_type_tests(TestAdd, globals())
    points: {"*": 2}
  - name: the CI of a vendored library is not the backend's
    sample: bare
    files:
      third_party/lib/ci/run.sh: PYTORCH_TESTING_DEVICE_ONLY_FOR=toy pytest tests
    points: {"*": 0}
  - name: a script that the workflow runs is part of the CI
    sample: bare
    files:
      .github/workflows/ci.yml: "jobs: {all: {steps: [{run: ./tools/verify.sh}]}}"
      tools/verify.sh: PYTORCH_TESTING_DEVICE_ONLY_FOR=toy pytest tests
    points: {18.3.1: 2}
  - name: a job in another repository may run the tests
    sample: bare
    files:
      .github/workflows/ci.yml: "jobs: {all: {uses: toy/farm/.github/workflows/all.yml@main}}"
    says: another repository
    points: {18.3.1: 0}
  - name: CI that only lints runs no tests
    sample: bare
    files:
      .github/workflows/lint.yml: |
        on:
          schedule: [{cron: "0 3 * * *"}]
        jobs:
          lint:
            steps:
              # pytorch-integration-tests comes later
              - run: pip install pytest --pre torch
              - run: ruff check  # then pytest tests
      tests/test_generic.py: |
        class TestAdd(TestCase):
            def test_add(self, device):
                torch.ones(1, device=device)
        instantiate_device_type_tests(TestAdd, globals())
    points: {"*": 0}
