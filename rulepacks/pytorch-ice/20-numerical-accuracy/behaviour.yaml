rationale: Results must agree with a trusted device. A comparison with the CPU counts as one.
rows:
  - {id: '20.1', order: 208, priority: 1, path: both, title: '`float32` results match a reference',
    words: ['torch.float32', 'torch.float', 'np.float32'],
    also: ['assert\w*(Equal|[cC]lose)|allclose|compare|assert_\w*equal|torch\.equal', 'cpu|CPU|cuda'],
    together: 'a comparison against the CPU or CUDA', likely: ['test_add.', 'test_matmul', 'accura', 'test_ops'],
    named: '(accura|precision|numeric).*(?<![a-z])float32', variant: '(?<![a-z])float32',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '20.2', order: 209, priority: 1, path: both, title: '`float16` results match a reference',
    words: ['torch.float16', 'torch.half', 'np.float16', '.half()'],
    also: ['assert\w*(Equal|[cC]lose)|allclose|compare|assert_\w*equal|torch\.equal', 'cpu|CPU|cuda'],
    together: 'a comparison against the CPU or CUDA', likely: ['test_add.', 'test_matmul', 'accura', 'test_ops'],
    named: '(accura|precision|numeric).*(?<![a-z])float16', variant: '(?<![a-z])float16',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '20.3', order: 210, priority: 1, path: both, title: 'Training follows a reference curve',
    words: ['.step(', 'optimizer_step('],
    also: ['loss', 'cpu|CPU|cuda'],
    signs: [{calls: ['Equal(', 'close(', 'Close(', 'allclose(', 'compare(', 'compare_tensors('], position: 1, like: loss}],
    together: 'a comparison of losses', likely: ['converg', 'train'], named: 'converge|loss_curve',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '20.4', order: 211, priority: 2, path: both, title: '`bfloat16` results match a reference',
    words: ['torch.bfloat16', '.bfloat16()'],
    also: ['assert\w*(Equal|[cC]lose)|allclose|compare|assert_\w*equal|torch\.equal', 'cpu|CPU|cuda'],
    together: 'a comparison against the CPU or CUDA', likely: ['test_add.', 'test_matmul', 'accura', 'test_ops'],
    named: '(accura|precision|numeric).*(?<![a-z])bfloat16', variant: '(?<![a-z])bfloat16',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '20.5', order: 212, priority: 2, path: both, title: 'Large reductions do not overflow',
    words: ['overflow', '_large', 'large_'],
    also: ['sum|mean|reduc'],
    signs: [{titled: '_(sum|mean|reduc).*(overflow|large)|(overflow|large).*_(sum|mean|reduc)'},
      {calls: ['overflow('], position: 0, like: 'sum|mean'}],
    together: 'a reduction', likely: ['test_sum', 'test_reduc'],
    named: '(sum|mean|reduc).*(overflow|large)|(overflow|large).*(sum|mean|reduc)',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '20.6', order: 213, priority: 2, path: both, title: 'Matmul gives the same result twice',
    words: ['deterministic', 'determinism', 'reproducible', 'reproducibility', 'repeatable'],
    also: ['matmul\(|\.b?mm\('], together: 'a matrix product', likely: ['determin', 'matmul'],
    named: '(matmul|_mm).*(determin|reproduc|repeat)|(determin|reproduc).*(matmul|_mm)',
    fix: 'Test this on the device, and pass the results with --test-results.'}
points: behaviour(row)
tests:
  - name: a test of each row, taken on trust
    sample: bare
    set: {trust_tests: true}
    files:
      tests/test_toy.py: |
        def test_1(device):
            assert_close(x.to(torch.float32).cpu(), reference)
        def test_2(device):
            assert_close(x.to(torch.float16).cpu(), reference)
        def test_3(device):
            optimizer.step(); assert_close(loss.cpu(), reference_loss)
        def test_4(device):
            assert_close(x.to(torch.bfloat16).cpu(), reference)
        def test_5(device):
            assert_no_overflow(x.sum())
        def test_6(device):
            assert_deterministic(lambda: torch.matmul(x, x))
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # assert_close(x.to(torch.float32).cpu(), reference)
            # assert_close(x.to(torch.float16).cpu(), reference)
            # optimizer.step(); assert_close(loss.cpu(), reference_loss)
            # assert_close(x.to(torch.bfloat16).cpu(), reference)
            # assert_no_overflow(x.sum())
            # assert_deterministic(lambda: torch.matmul(x, x))
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            assert_close(x.to(torch.float32).cpu(), reference)
    points: {"*": 0}
