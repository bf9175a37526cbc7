rationale: Checkpoints must move between this device and others.
rows:
  - {id: '13.2', order: 139, priority: 1, path: both, title: 'Saving a `state_dict` from the device',
    words: ['torch.save('], also: ['state_dict\('], together: '`state_dict`', likely: ['serializ', 'save', 'storage'],
    named: 'save.*(state_dict|model)|state_dict.*save',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '13.3', order: 140, priority: 1, path: both, title: 'Loading onto the device with `map_location`',
    words: ['map_location'],
    signs: [{calls: ['torch.load('], keyword: map_location, position: 1, is_device: true}],
    together: 'the device as the location', likely: ['serializ', 'save', 'storage'], named: 'map_?location',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '13.4', order: 141, priority: 1, path: both, title: 'A CUDA checkpoint loads', words: ['map_location'],
    signs: [{calls: ['torch.load('], keyword: map_location, position: 1, like: '^\{\s*"cuda'},
      {calls: ['torch.load('], keyword: f, position: 0, like: cuda}, {titled: 'cuda.*(load|checkpoint)|(load|from).*cuda'}],
    together: 'a checkpoint from CUDA', likely: ['serializ', 'save', 'storage'],
    named: 'load.*cuda|cuda.*(checkpoint|load)',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '13.5', order: 142, priority: 2, path: both, title: 'A device checkpoint loads on the CPU',
    words: ['map_location'],
    signs: [{calls: ['torch.load('], keyword: map_location, position: 1, like: '^(torch.device.)?"cpu'}],
    together: 'the CPU as the location', likely: ['serializ', 'save', 'storage'], named: 'load.*cpu',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '13.6', order: 143, priority: 2, path: both, title: 'Loading with `weights_only`',
    words: ['weights_only=True'], likely: ['serializ', 'save', 'storage'], named: 'weights_only',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '13.7', order: 144, priority: 3, path: both, title: 'A safetensors round trip', words: ['safetensors'],
    also: ['(load|save)(_file|_model)?\(|safe_open\('], likely: ['safetensors'], named: 'safetensors',
    fix: 'Test this on the device, and pass the results with --test-results.'}
points: behaviour(row)
tests:
  - name: a test of each row, taken on trust
    sample: bare
    set: {trust_tests: true}
    files:
      tests/test_toy.py: |
        def test_1(device):
            torch.save(model.state_dict(), path)
        def test_2(device):
            torch.load(path, map_location="toy")
        def test_3(device):
            torch.load(path, map_location={"cuda:0": "toy:0"})
        def test_4(device):
            torch.load(path, map_location="cpu")
        def test_5(device):
            torch.load(path, weights_only=True)
        def test_6(device):
            safetensors.torch.load_file(path)
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # torch.save(model.state_dict(), path)
            # torch.load(path, map_location="toy")
            # torch.load(path, map_location={"cuda:0": "toy:0"})
            # torch.load(path, map_location="cpu")
            # torch.load(path, weights_only=True)
            # safetensors.torch.load_file(path)
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            torch.save(model.state_dict(), path)
    points: {"*": 0}
