rationale: PyTorch's device-generic suites find the faults that a backend's own tests miss.
rows:
  - {id: '18.1.1', order: 174, priority: 1, path: both, title: 'The OpInfo operator suite',
    words: ['op_db', 'OpInfo('], likely: ['test_ops'], named: 'opinfo|testcommon',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '18.1.2', order: 175, priority: 2, path: pu1, title: 'Device-generic tests are instantiated',
    words: ['instantiate_device_type_tests('], likely: ['test_ops', 'test_torch'], named: 'privateuse1\.',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '18.1.3', order: 176, priority: 2, path: pu1, since: '2.1', title: '`PrivateUse1TestBase` is in use',
    words: ['instantiate_device_type_tests(', 'PrivateUse1TestBase'], likely: ['test_ops', 'test_torch'],
    named: 'privateuse1\.', fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '18.1.4', order: 177, priority: 2, path: both, title: 'Device-generic tests run per dtype',
    words: ['@dtypes', '@ops('], also: ['instantiate_device_type_tests\('],
    together: '`instantiate_device_type_tests`', likely: ['test_ops', 'test_torch'],
    named: 'privateuse1\..*(float|int)\d', fix: 'Test this on the device, and pass the results with --test-results.'}
points: behaviour(row)
tests:
  - name: a test of each row, taken on trust
    sample: bare
    set: {trust_tests: true}
    files:
      tests/test_toy.py: |
        def test_1(device):
            run_all(op_db, device)
        def test_2(device):
            instantiate_device_type_tests(Cases, globals(), only_for="toy")
        def test_3(device):
            instantiate_device_type_tests(Cases, globals(), only_for="toy")
        @dtypes(torch.half)
        def test_4(device):
            instantiate_device_type_tests(Cases, globals(), only_for="toy")
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # run_all(op_db, device)
            # instantiate_device_type_tests(Cases, globals(), only_for="toy")
            # instantiate_device_type_tests(Cases, globals(), only_for="toy")
            # instantiate_device_type_tests(Cases, globals(), only_for="toy")
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            run_all(op_db, device)
    points: {"*": 0}
