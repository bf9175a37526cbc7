rationale: Scripts that never import the backend can still use its device.
rows:
  - {id: '4.3', order: 37, priority: 2, path: pu1, since: '2.5', title: 'The device works after `import torch` alone',
    words: ['autoload', 'Autoload'], likely: ['autoload'], named: 'autoload',
    fix: 'Test this on the device, and pass the results with --test-results.'}
points: behaviour(row)
tests:
  - name: a test of each row, taken on trust
    sample: bare
    set: {trust_tests: true}
    files:
      tests/test_toy.py: |
        def test_1(device):
            check_autoload()
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # check_autoload()
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            check_autoload()
    points: {"*": 0}
  - name: a probe that cannot be tried leaves the test's point
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_1(device):
            check_autoload()
    probes: {load: {value: {}}, observe: {value: {seen: [], unavailable: the backend is not installed}}}
    points: {"*": 1}
  - name: so does a device that cannot be made
    sample: bare
    verified: false
    files: {tests/test_toy.py: "def test_1(device): check_autoload()"}
    probes: {load: {status: crashed, message: the process crashed with SIGSEGV}}
    points: {"*": 1}
  - name: a failed probe outranks a test
    sample: bare
    verified: true
    files: {tests/test_toy.py: "def test_1(device): check_autoload()"}
    probes: {load: {value: {}}, observe: {value: {seen: [{what: what the device takes, got: an import, wanted: nothing}]}}}
    points: {"*": 0}
