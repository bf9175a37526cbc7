rationale: Training needs right gradients from every form of the autograd API.
rows:
  - {id: '10.2', order: 114, priority: 1, path: both, title: '`backward()` completes', words: ['.backward('],
    likely: ['autograd', 'backward'], named: 'backward',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '10.3', order: 115, priority: 1, path: both, title: 'Gradients match a reference',
    words: ['.backward(', 'gradcheck('],
    also: ['\.grad\b|gradcheck', 'assert\w*(Equal|[cC]lose)|allclose|compare|assert_\w*equal|torch\.equal|gradcheck', 'cpu|CPU|cuda|gradcheck'],
    together: 'a comparison of gradients', likely: ['backward', 'autograd'],
    named: 'grad.*(match|correct|cpu|cuda)|gradcheck',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '10.4', order: 116, priority: 2, path: both, title: '`torch.autograd.grad`', words: ['autograd.grad('],
    likely: ['autograd'], named: 'autograd_grad',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '10.5', order: 117, priority: 2, path: both, title: 'Gradients accumulate over calls', words: ['.backward('],
    also: ['\.grad\b'],
    signs: [{titled: accumul}, {repeats: ['.backward('], without: ['zero_grad(', '.zero_(', '.grad = None', 'autograd.backward(']}],
    together: 'a second call', likely: ['accumul', 'test_autograd.'], named: 'grad.*accumul|accumul.*grad',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '10.6', order: 118, priority: 2, path: both, title: 'A custom `autograd.Function`',
    words: ['autograd.Function', '(Function)'], also: ['\.apply\b'], together: '`apply`',
    likely: ['autograd', 'custom'], named: 'custom_(autograd|function)|autograd_function',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '10.7', order: 119, priority: 2, path: both, title: 'Activation checkpointing',
    words: ['utils.checkpoint', 'checkpoint_sequential('], also: ['checkpoint(_sequential)?\('],
    likely: ['checkpoint', 'autograd'], named: '(activation|grad\w*)_checkpoint|checkpoint.*(grad|reentrant)',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '10.8', order: 120, priority: 2, path: both, title: 'Gradients are fp32 after a half-precision forward',
    words: ['autocast('], also: ['\.backward\(', '\.grad\b'], together: 'a look at the gradients',
    likely: ['autocast', 'amp'], named: '(autocast|mixed_precision).*(grad|backward)',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '10.9', order: 121, priority: 3, path: both, title: 'Second-order gradients',
    words: ['create_graph=True', 'gradgradcheck('], likely: ['autograd'],
    named: 'double_backward|gradgrad|(higher|second)_order',
    fix: 'Test this on the device, and pass the results with --test-results.'}
points: behaviour(row)
tests:
  - name: a test of each row, taken on trust
    sample: bare
    set: {trust_tests: true}
    files:
      tests/test_toy.py: |
        def test_1(device):
            x.sum().backward()
        def test_2(device):
            y.backward(); assert_close(x.grad.cpu(), reference.grad)
        def test_3(device):
            torch.autograd.grad(y, x)
        def test_4(device):
            y.backward(); y.backward(); assert x.grad == 2
        def test_5(device):
            type("Twice", (torch.autograd.Function,), members).apply(x)
        def test_6(device):
            torch.utils.checkpoint.checkpoint(block, x)
        def test_7(device):
            with torch.autocast("toy"): y.backward(); assert w.grad.dtype == wide
        def test_8(device):
            y.backward(create_graph=True)
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # x.sum().backward()
            # y.backward(); assert_close(x.grad.cpu(), reference.grad)
            # torch.autograd.grad(y, x)
            # y.backward(); y.backward(); assert x.grad == 2
            # type("Twice", (torch.autograd.Function,), members).apply(x)
            # torch.utils.checkpoint.checkpoint(block, x)
            # with torch.autocast("toy"): y.backward(); assert w.grad.dtype == wide
            # y.backward(create_graph=True)
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            x.sum().backward()
    points: {"*": 0}
