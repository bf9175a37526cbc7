rationale: An area with no tests breaks unnoticed.
rows:
  - {id: '18.2.tensor-creation', order: 178, priority: 2, path: both,
    title: 'Has tests of creating and moving tensors',
    words: ['torch.empty(', 'torch.zeros(', 'torch.ones(', 'torch.tensor(', 'torch.randn(', 'torch.rand(',
      '::empty(', '::zeros(', '::ones(', '::randn(', '::rand('],
    likely: ['factor', 'test_empty', 'test_zeros', 'test_tensor', 'test_ops'],
    fix: 'Add a test of this area that runs on the device.'}
  - {id: '18.2.memory', order: 179, priority: 2, path: both, title: 'Has tests of allocation',
    words: ['memory_allocated(', 'empty_cache(', 'memory_stats(', 'memory_reserved(', 'get_memory_info(', 'mem_get_info(', 'Allocator', '_allocation'],
    likely: ['memory', 'alloc'], fix: 'Add a test of this area that runs on the device.'}
  - {id: '18.2.amp', order: 180, priority: 2, path: both, title: 'Has tests of autocast',
    words: ['autocast(', 'set_autocast_enabled('],
    likely: ['autocast', 'amp'], fix: 'Add a test of this area that runs on the device.'}
  - {id: '18.2.autograd', order: 181, priority: 2, path: both, title: 'Has tests of gradients',
    words: ['.backward(', 'autograd.grad(', 'gradcheck('], likely: ['autograd', 'backward'],
    fix: 'Add a test of this area that runs on the device.'}
  - {id: '18.2.compile', order: 182, priority: 2, path: both, title: 'Has tests of compilation',
    words: ['torch.compile', '_dynamo.optimize'], likely: ['compile', 'inductor', 'dynamo'],
    fix: 'Add a test of this area that runs on the device.'}
  - {id: '18.2.distributed', order: 183, priority: 2, path: both, title: 'Has tests of collectives',
    words: ['all_reduce(', 'all_gather(', 'reduce_scatter(', 'dist.broadcast(', 'allreduce('],
    likely: ['allreduce', 'all_reduce', 'distributed'], fix: 'Add a test of this area that runs on the device.'}
  - {id: '18.2.operators', order: 184, priority: 2, path: both, title: 'Has tests of operators',
    words: ['torch.add', 'torch.matmul', 'torch.mm', 'torch.mul', 'torch.abs', 'torch.relu', 'torch.sum', 'functional.', 'op_db',
      'at::add(', 'at::mm(', 'at::matmul(', 'torch::add(', 'torch::mm(', 'torch::matmul('],
    likely: ['test_add.', 'test_op'], fix: 'Add a test of this area that runs on the device.'}
  - {id: '18.2.streams', order: 185, priority: 3, path: both, title: 'Has tests of streams',
    words: ['Stream(', 'current_stream('], likely: ['stream'], fix: 'Add a test of this area that runs on the device.'}
  - {id: '18.2.events', order: 186, priority: 3, path: both, title: 'Has tests of events',
    words: ['Event(', 'record_event('], also: ['record|elapsed_time|\.query\('], likely: ['event', 'stream'],
    fix: 'Add a test of this area that runs on the device.'}
  - {id: '18.2.storage', order: 187, priority: 3, path: both, title: 'Has tests of storage',
    words: ['untyped_storage(', '.storage()', 'UntypedStorage', 'TypedStorage'], likely: ['storage'],
    fix: 'Add a test of this area that runs on the device.'}
  - {id: '18.2.rng', order: 188, priority: 3, path: both, title: 'Has tests of random numbers',
    words: ['manual_seed(', 'manual_seed_all(', 'get_rng_state(', 'Generator('],
    signs: [{uses: ['*rng_state*(', 'initial_seed(', '!torch.get_rng_state', '!torch.set_rng_state', '!torch.initial_seed', '!torch.random.*']},
      {calls: ['Generator('], keyword: device, position: 0, is_device: true},
      {titled: '(?i)seed|rng|random|reproduc|determin', uses: ['*manual_seed*(', '!Generator().manual_seed']},
      {repeats: ['manual_seed('], calls: ['rand(', 'randn(', 'randint(', 'randperm(', 'empty('], keyword: device, is_device: true}],
    likely: ['rng', 'random', 'generator', 'seed'], fix: 'Add a test of this area that runs on the device.'}
  - {id: '18.2.profiler', order: 189, priority: 3, path: both, title: 'Has tests of the profiler',
    words: ['profile(', 'start_trace('], likely: ['profiler'], fix: 'Add a test of this area that runs on the device.'}
  - {id: '18.2.serialization', order: 190, priority: 3, path: both, title: 'Has tests of saving and loading',
    words: ['torch.load('], also: ['save\('], likely: ['serializ', 'save', 'storage'],
    fix: 'Add a test of this area that runs on the device.'}
points: has_tests(row)
tests:
  - name: a test of each row
    sample: bare
    files:
      tests/test_toy.py: |
        def test_1(device):
            torch.zeros(2, device=device)
        def test_2(device):
            torch.toy.memory_allocated()
        def test_3(device):
            with torch.autocast("toy"): y = x @ x
        def test_4(device):
            x.sum().backward()
        def test_5(device):
            assert_close(torch.compile(model)(x), model(x))
        def test_6(device):
            dist.all_reduce(x)
        def test_7(device):
            torch.add(x, x)
        def test_8(device):
            torch.toy.Stream()
        def test_9(device):
            torch.toy.Event().record()
        def test_10(device):
            x.untyped_storage().nbytes()
        def test_11(device):
            torch.manual_seed(1); state = torch.toy.get_rng_state()
        def test_12(device):
            with torch.profiler.profile(activities=[ProfilerActivity.PrivateUse1]): x + x
        def test_13(device):
            torch.save(x, path); torch.load(path)
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # torch.zeros(2, device=device)
            # torch.toy.memory_allocated()
            # with torch.autocast("toy"): y = x @ x
            # x.sum().backward()
            # assert_close(torch.compile(model)(x), model(x))
            # dist.all_reduce(x)
            # torch.add(x, x)
            # torch.toy.Stream()
            # torch.toy.Event().record()
            # x.untyped_storage().nbytes()
            # torch.manual_seed(1); state = torch.toy.get_rng_state()
            # with torch.profiler.profile(activities=[ProfilerActivity.PrivateUse1]): x + x
            # torch.save(x, path); torch.load(path)
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            torch.zeros(2, device=device)
    points: {"*": 0}
