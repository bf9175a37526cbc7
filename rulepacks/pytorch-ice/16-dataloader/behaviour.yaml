rationale: The input pipeline must keep the device fed.
rows:
  - {id: '16.1', order: 168, priority: 2, path: both, title: '`DataLoader(pin_memory=True)`',
    words: ['pin_memory=True'], also: ['DataLoader\('], together: '`DataLoader`', likely: ['dataloader', 'pin'],
    named: 'loader.*pin|pin.*loader', fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '16.2', order: 169, priority: 2, path: both, title: 'Non-blocking transfers', words: ['non_blocking=True'],
    likely: ['copy', 'test_to.', 'stream'], named: 'non_?blocking',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '16.3', order: 170, priority: 2, path: both, title: 'DataLoader with several workers', words: ['num_workers'],
    signs: [{calls: ['DataLoader('], keyword: num_workers, unlike: '^[01]?$'}],
    together: '`DataLoader` and two workers or more',
    likely: ['dataloader'], named: 'multi_?worker|num_workers',
    fix: 'Test this on the device, and pass the results with --test-results.'}
points: behaviour(row)
tests:
  - name: a test of each row, taken on trust
    sample: bare
    set: {trust_tests: true}
    files:
      tests/test_toy.py: |
        def test_1(device):
            list(DataLoader(data, pin_memory=True))
        def test_2(device):
            x.to(device, non_blocking=True)
        def test_3(device):
            list(DataLoader(data, num_workers=2))
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # list(DataLoader(data, pin_memory=True))
            # x.to(device, non_blocking=True)
            # list(DataLoader(data, num_workers=2))
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            list(DataLoader(data, pin_memory=True))
    points: {"*": 0}
