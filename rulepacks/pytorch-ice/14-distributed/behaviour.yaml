rationale: Large models train only through the parallel wrappers.
rows:
  - {id: '14.3', order: 147, priority: 1, path: both, title: '`init_process_group` with the backend',
    words: ['init_process_group('],
    signs: [{calls: ['init_process_group('], keyword: backend, position: 0, unlike: '^"(gloo|nccl|fake)"'}],
    together: 'a backend other than Gloo or NCCL', likely: ['allreduce', 'all_reduce', 'distributed'],
    named: 'init_process_group|process_?group.*init',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '14.4', order: 155, priority: 1, path: both, title: 'DDP training on several devices',
    words: ['DistributedDataParallel(', 'DDP('], also: ['\.backward\('], together: 'a backward pass',
    likely: ['ddp', 'data_parallel'], named: '(\b|_)ddp|distributed_?data_?parallel',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '14.5', order: 156, priority: 2, path: both, title: 'FSDP training',
    words: ['FSDP(', 'FullyShardedDataParallel(', 'fully_shard(', 'FSDPv2('], likely: ['fsdp'],
    named: 'fsdp|fully_?shard', fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '14.6', order: 157, priority: 2, path: both, title: 'Tensor parallelism',
    words: ['parallelize_module(', 'ColwiseParallel', 'ColumnParallelLinear'], likely: ['tensor_parallel', '_tp'],
    named: 'tensor_?parallel', fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '14.7', order: 158, priority: 2, path: both, title: 'Training on several hosts',
    words: ['nnodes', 'NNODES', 'node_rank', 'NODE_RANK'],
    signs: [{holds: '(?i)nnodes\W{1,5}(?:[2-9]|1\d)'}, {titled: 'multi_?(node|host)'}],
    together: 'two nodes or more',
    likely: ['node', 'host'], named: 'multi_?(node|host)',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '14.8', order: 159, priority: 3, path: both, since: '2.4', title: 'Pipeline parallelism',
    words: ['PipelineStage(', 'ScheduleGPipe', 'Schedule1F1B', 'distributed.pipelining'], likely: ['pipelin'],
    named: 'pipeline_?parallel|pipelining|gpipe',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '14.9', order: 160, priority: 3, path: both, since: '2.2', title: '`DeviceMesh`',
    words: ['init_device_mesh(', 'DeviceMesh('], likely: ['mesh'], named: 'device_?mesh',
    fix: 'Test this on the device, and pass the results with --test-results.'}
points: behaviour(row)
tests:
  - name: a test of each row, taken on trust
    sample: bare
    set: {trust_tests: true}
    files:
      tests/test_toy.py: |
        def test_1(device):
            dist.init_process_group("toyccl")
        def test_2(device):
            DistributedDataParallel(model)(x).backward()
        def test_3(device):
            fully_shard(model)
        def test_4(device):
            parallelize_module(model, mesh, plan)
        def test_5(device):
            launch(train, nnodes=2)
        def test_6(device):
            ScheduleGPipe(stage, 4).step(x)
        def test_7(device):
            init_device_mesh("toy", (2,))
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # dist.init_process_group("toyccl")
            # DistributedDataParallel(model)(x).backward()
            # fully_shard(model)
            # parallelize_module(model, mesh, plan)
            # launch(train, nnodes=2)
            # ScheduleGPipe(stage, 4).step(x)
            # init_device_mesh("toy", (2,))
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            dist.init_process_group("toyccl")
    points: {"*": 0}
