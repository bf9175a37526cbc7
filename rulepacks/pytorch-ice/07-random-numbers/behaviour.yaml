rationale: People debug training by making it repeatable.
rows:
  - {id: '7.8', order: 64, priority: 3, path: both, title: 'Deterministic mode is honoured',
    words: ['use_deterministic_algorithms(', 'DeterministicGuard('], likely: ['determin'], named: 'deterministic',
    fix: 'Test this on the device, and pass the results with --test-results.'}
points: behaviour(row)
tests:
  - name: a test of each row, taken on trust
    sample: bare
    set: {trust_tests: true}
    files:
      tests/test_toy.py: |
        def test_1(device):
            torch.use_deterministic_algorithms(True)
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # torch.use_deterministic_algorithms(True)
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            torch.use_deterministic_algorithms(True)
    points: {"*": 0}
