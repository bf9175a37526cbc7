name: pull
on: [pull_request]
jobs:
  test:
    runs-on: [self-hosted, basalt]
    steps:
      - uses: actions/checkout@v4
      - run: pip install . && pytest test
