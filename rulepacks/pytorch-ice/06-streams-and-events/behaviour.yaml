rationale: Streams pay off only if copies can run beside other work.
rows:
  - {id: '6.6', order: 53, priority: 2, path: both, title: 'Copies overlap on streams', words: ['non_blocking=True'],
    also: ['[sS]tream\('], together: 'a stream', likely: ['stream', 'copy'],
    named: 'stream.*(copy|overlap)|(async|non_?blocking).*stream',
    fix: 'Test this on the device, and pass the results with --test-results.'}
points: behaviour(row)
tests:
  - name: a test of each row, taken on trust
    sample: bare
    set: {trust_tests: true}
    files:
      tests/test_toy.py: |
        def test_1(device):
            with torch.toy.stream(side): x.copy_(y, non_blocking=True)
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # with torch.toy.stream(side): x.copy_(y, non_blocking=True)
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            with torch.toy.stream(side): x.copy_(y, non_blocking=True)
    points: {"*": 0}
