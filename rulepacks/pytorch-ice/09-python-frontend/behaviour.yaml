rationale: Moving a model to the device is the first line of most scripts.
rows:
  - {id: '9.3', order: 105, priority: 1, path: both, title: 'A module moves to the device',
    words: ['nn.Linear(', 'nn.Module', 'nn.Sequential(', 'nn.Conv2d('],
    signs: [{moves: '(?i:model|module|net|layer|linear|mlp)|^m\d*\.|^(\w+\.)*[A-Z]'}],
    together: 'a move of the module', likely: ['test_linear', 'test_module', 'test_nn', 'nn/'],
    named: 'module_to|(model|module).*(move|to_device)',
    fix: 'Test this on the device, and pass the results with --test-results.'}
points: behaviour(row)
tests:
  - name: a test of each row, taken on trust
    sample: bare
    set: {trust_tests: true}
    files:
      tests/test_toy.py: |
        def test_1(device):
            model = nn.Linear(2, 2).to(device)
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # model = nn.Linear(2, 2).to(device)
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            model = nn.Linear(2, 2).to(device)
    points: {"*": 0}
