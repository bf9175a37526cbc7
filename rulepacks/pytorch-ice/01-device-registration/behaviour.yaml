rationale: Device strings and indices are how every script picks the hardware.
rows:
  - {id: '1.1.5', order: 5, priority: 1, path: both, title: 'The device name parses, with and without an index',
    words: ['torch.device('],
    likely: ['test_device.', 'test_torch', 'device'], named: 'device_(creat|str|pars|name|type)|torch_device',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '1.2.6', order: 12, priority: 2, path: both, title: 'A second device can be addressed',
    words: ['set_device(', ':1"', ':1''', 'set_device_index('],
    signs: [{uses: [':1"', 'set_device*(1)', 'set_device*(i*)', 'device_count(']}],
    together: 'a device other than the first',
    likely: ['multi_device', 'test_device', 'multi'], named: 'multi_?device|set_device|device_(index|switch)',
    fix: 'Test this on the device, and pass the results with --test-results.'}
points: behaviour(row)
tests:
  - name: a test of each row, taken on trust
    sample: bare
    set: {trust_tests: true}
    files:
      tests/test_toy.py: |
        def test_1(device):
            assert torch.device("toy:0").index == 0
        def test_2(device):
            torch.toy.set_device(1)
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # assert torch.device("toy:0").index == 0
            # torch.toy.set_device(1)
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            assert torch.device("toy:0").index == 0
    points: {"*": 0}
