rationale: Registering with the compiler does not show that compiled models run.
rows:
  - {id: '12.3', order: 131, priority: 1, path: both, title: 'A small model compiles',
    words: ['torch.compile', '_dynamo.optimize'], likely: ['compile', 'inductor', 'dynamo'], named: 'compile',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '12.4', order: 132, priority: 1, path: both, title: 'Compiled and eager results agree',
    words: ['torch.compile', '_dynamo.optimize'],
    also: ['assert\w*(Equal|[cC]lose)|allclose|compare|assert_\w*equal|torch\.equal'], together: 'a comparison',
    likely: ['compile', 'inductor', 'dynamo'], named: 'compile.*(correct|match|eager|accura)',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '12.5', order: 133, priority: 2, path: both, title: 'No unexpected graph breaks',
    words: ['fullgraph=True', 'graph_break_count', 'nopython=True'], likely: ['compile', 'inductor', 'dynamo'],
    named: 'fullgraph|graph_break', fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '12.6', order: 134, priority: 2, path: both, title: 'Fake and meta tensors',
    words: ['FakeTensorMode', 'device="meta"', 'device=''meta''', '.to("meta")', 'opcheck('], likely: ['fake', 'meta'],
    named: 'fake_?tensor|meta_(tensor|device)',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '12.7', order: 135, priority: 3, path: both, title: 'The `reduce-overhead` mode', words: ['reduce-overhead'],
    likely: ['graph', 'compile'], named: 'reduce.overhead',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '12.9', order: 137, priority: 3, path: both, title: 'AOTInductor export',
    words: ['aoti_compile_and_package', 'aot_compile(', 'AOTIRunnerUtil'], likely: ['aot'],
    named: 'aoti|aot_?inductor', fix: 'Test this on the device, and pass the results with --test-results.'}
points: behaviour(row)
tests:
  - name: a test of each row, taken on trust
    sample: bare
    set: {trust_tests: true}
    files:
      tests/test_toy.py: |
        def test_1(device):
            torch.compile(model)(x)
        def test_2(device):
            assert_close(torch.compile(model)(x), model(x))
        def test_3(device):
            torch.compile(model, fullgraph=True)(x)
        def test_4(device):
            with FakeTensorMode(): torch.empty(2, device=device)
        def test_5(device):
            torch.compile(model, mode="reduce-overhead")(x)
        def test_6(device):
            aoti_compile_and_package(program)
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # torch.compile(model)(x)
            # assert_close(torch.compile(model)(x), model(x))
            # torch.compile(model, fullgraph=True)(x)
            # with FakeTensorMode(): torch.empty(2, device=device)
            # torch.compile(model, mode="reduce-overhead")(x)
            # aoti_compile_and_package(program)
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            torch.compile(model)(x)
    points: {"*": 0}
