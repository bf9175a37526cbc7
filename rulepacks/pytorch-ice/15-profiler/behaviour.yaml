rationale: People tune a model from what the profiler shows of the device.
rows:
  - {id: '15.2', order: 162, priority: 2, path: both, title: 'The profiler records device activity',
    words: ['profile('],
    also: ['ProfilerActivity\.(?!CPU|CUDA)|use_device ?=|use_(?!cpu|cuda|kineto)\w+=True|supported_activities\('],
    together: 'a device activity', likely: ['profiler'], named: 'profil',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '15.3', order: 163, priority: 2, path: both, title: 'The profiler times each kernel',
    words: ['key_averages(', 'device_time', 'kernel_details', '.events()'],
    also: ['profile', '(?i)_time|kernel|duration'], together: 'a kernel or its time', likely: ['profiler'],
    named: 'kernel_(time|duration|detail)|key_averages',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '15.6', order: 166, priority: 3, path: both, title: 'Traces export for Chrome or TensorBoard',
    words: ['export_chrome_trace(', 'tensorboard_trace_handler('], likely: ['profiler'],
    named: 'chrome|tensorboard.*trace', fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '15.7', order: 167, priority: 3, path: both, title: 'The profiler records memory',
    words: ['profile_memory=True'], likely: ['profiler'], named: 'profil.*memory|memory.*profil',
    fix: 'Test this on the device, and pass the results with --test-results.'}
points: behaviour(row)
tests:
  - name: a test of each row, taken on trust
    sample: bare
    set: {trust_tests: true}
    files:
      tests/test_toy.py: |
        def test_1(device):
            with torch.profiler.profile(activities=[ProfilerActivity.PrivateUse1]): x + x
        def test_2(device):
            profile(run).key_averages()[0].device_time
        def test_3(device):
            recorded.export_chrome_trace(path)
        def test_4(device):
            profile(profile_memory=True)
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # with torch.profiler.profile(activities=[ProfilerActivity.PrivateUse1]): x + x
            # profile(run).key_averages()[0].device_time
            # recorded.export_chrome_trace(path)
            # profile(profile_memory=True)
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            with torch.profiler.profile(activities=[ProfilerActivity.PrivateUse1]): x + x
    points: {"*": 0}
