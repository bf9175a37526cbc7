rationale: Most training runs in mixed precision.
rows:
  - {id: '11.2', order: 123, priority: 1, path: both, title: '`torch.autocast` on the device',
    words: ['autocast(', 'set_autocast_enabled('],
    likely: ['autocast', 'amp'], named: 'autocast',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '11.3', order: 124, priority: 1, path: both, title: 'Training under autocast lowers the loss',
    words: ['autocast('], also: ['\.step\(|optimizer_step', 'loss'], together: 'an optimizer step',
    likely: ['amp', 'autocast', 'train'], named: '(\bamp|_amp|autocast).*(train|converg)',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '11.7', order: 128, priority: 2, path: both, since: '2.3', title: '`GradScaler`', words: ['GradScaler('],
    likely: ['scaler', 'amp'], named: 'grad_?scal',
    fix: 'Test this on the device, and pass the results with --test-results.'}
points: behaviour(row)
tests:
  - name: a test of each row, taken on trust
    sample: bare
    set: {trust_tests: true}
    files:
      tests/test_toy.py: |
        def test_1(device):
            with torch.autocast("toy"): y = x @ x
        def test_2(device):
            with torch.autocast("toy"): optimizer.step(); assert loss < first_loss
        def test_3(device):
            torch.amp.GradScaler("toy").scale(y)
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # with torch.autocast("toy"): y = x @ x
            # with torch.autocast("toy"): optimizer.step(); assert loss < first_loss
            # torch.amp.GradScaler("toy").scale(y)
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            with torch.autocast("toy"): y = x @ x
    points: {"*": 0}
