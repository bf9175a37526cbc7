name: ci
on: [push]
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: bazel build //:_shim && cp bazel-bin/_shim.so farside/ && pip install -e .
      - run: rackwire-sim -- pytest tests
