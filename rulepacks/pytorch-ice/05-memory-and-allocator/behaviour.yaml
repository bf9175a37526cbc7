rationale: Allocation failures and pinned memory show only when the allocator runs.
rows:
  - {id: '5.6', order: 43, priority: 2, path: both, title: 'Running out of memory gives a clear error',
    words: ['OutOfMemoryError', '_oom', 'out_of_memory'],
    signs: [{uses: [OutOfMemoryError]},
      {uses: ['*raises*', '*Raises*', '*_THROW*'], calls: ['empty(', 'zeros(', 'ones(', 'rand(', 'randn(', 'alloc(', 'allocate(', 'malloc(']}],
    together: 'an expected error', likely: ['oom', 'memory', 'alloc'], named: '(\b|_)oom|out_?of_?memory',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '5.7', order: 44, priority: 2, path: both, title: 'DataLoader gives pinned batches',
    words: ['pin_memory=True'], also: ['DataLoader\('], together: '`DataLoader`', likely: ['dataloader', 'pin'],
    named: 'loader.*pin|pin.*loader', fix: 'Test this on the device, and pass the results with --test-results.'}
points: behaviour(row)
tests:
  - name: a test of each row, taken on trust
    sample: bare
    set: {trust_tests: true}
    files:
      tests/test_toy.py: |
        def test_1(device):
            with pytest.raises(torch.OutOfMemoryError): torch.empty(1 << 50)
        def test_2(device):
            list(DataLoader(data, pin_memory=True))
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # with pytest.raises(torch.OutOfMemoryError): torch.empty(1 << 50)
            # list(DataLoader(data, pin_memory=True))
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            with pytest.raises(torch.OutOfMemoryError): torch.empty(1 << 50)
    points: {"*": 0}
