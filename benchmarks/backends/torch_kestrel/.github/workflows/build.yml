on: [push, pull_request]
jobs:
  test:
    runs-on: [self-hosted, kestrel]
    steps:
      - uses: actions/checkout@v4
      - run: pip install --no-build-isolation . && pytest tests
