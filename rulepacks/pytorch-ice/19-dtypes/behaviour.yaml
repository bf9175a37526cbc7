rationale: A dtype is supported when tensors of it compute on the device.
rows:
  - {id: '19.float16', order: 194, priority: 1, path: both, title: 'Tensors of `float16`',
    words: ['torch.float16', 'torch.half', '.half()', 'kHalf'], likely: ['dtype', 'test_add', 'test_ops'],
    named: '(?<![a-z])float16(?![a-z\d])', variant: '(?<![a-z])float16(?![a-z\d])',
    fix: 'Add a test that computes with this dtype on the device.'}
  - {id: '19.bfloat16', order: 195, priority: 1, path: both, title: 'Tensors of `bfloat16`',
    words: ['torch.bfloat16', '.bfloat16()', 'kBFloat16'], likely: ['dtype', 'test_add', 'test_ops'],
    named: '(?<![a-z])bfloat16(?![a-z\d])', variant: '(?<![a-z])bfloat16(?![a-z\d])',
    fix: 'Add a test that computes with this dtype on the device.'}
  - {id: '19.float32', order: 196, priority: 1, path: both, title: 'Tensors of `float32`',
    words: ['torch.float32', 'torch.float', 'np.float32', 'kFloat'], likely: ['dtype', 'test_add', 'test_ops'],
    named: '(?<![a-z])float32(?![a-z\d])', variant: '(?<![a-z])float32(?![a-z\d])',
    fix: 'Add a test that computes with this dtype on the device.'}
  - {id: '19.int8', order: 197, priority: 2, path: both, title: 'Tensors of `int8`',
    words: ['torch.int8', 'np.int8', 'kChar'], likely: ['dtype', 'test_add', 'test_ops'],
    named: '(?<![a-z])int8(?![a-z\d])', variant: '(?<![a-z])int8(?![a-z\d])',
    fix: 'Add a test that computes with this dtype on the device.'}
  - {id: '19.int32', order: 198, priority: 2, path: both, title: 'Tensors of `int32`',
    words: ['torch.int32', 'torch.int', 'np.int32', 'kInt'], likely: ['dtype', 'test_add', 'test_ops'],
    named: '(?<![a-z])int32(?![a-z\d])', variant: '(?<![a-z])int32(?![a-z\d])',
    fix: 'Add a test that computes with this dtype on the device.'}
  - {id: '19.int64', order: 199, priority: 2, path: both, title: 'Tensors of `int64`',
    words: ['torch.int64', 'torch.long', 'np.int64', 'kLong'], likely: ['dtype', 'test_add', 'test_ops'],
    named: '(?<![a-z])int64(?![a-z\d])', variant: '(?<![a-z])int64(?![a-z\d])',
    fix: 'Add a test that computes with this dtype on the device.'}
  - {id: '19.bool', order: 200, priority: 2, path: both, title: 'Tensors of `bool`',
    words: ['torch.bool', '.bool()', 'kBool'], likely: ['dtype', 'test_add', 'test_ops'],
    named: '(?<![a-z])bool(?![a-z\d])', variant: '(?<![a-z])bool(?![a-z\d])',
    fix: 'Add a test that computes with this dtype on the device.'}
  - {id: '19.float64', order: 201, priority: 3, path: both, title: 'Tensors of `float64`',
    words: ['torch.float64', 'torch.double', 'kDouble'], likely: ['dtype', 'test_add', 'test_ops'],
    named: '(?<![a-z])float64(?![a-z\d])', variant: '(?<![a-z])float64(?![a-z\d])',
    fix: 'Add a test that computes with this dtype on the device.'}
  - {id: '19.int16', order: 202, priority: 3, path: both, title: 'Tensors of `int16`',
    words: ['torch.int16', 'torch.short', 'kShort'], likely: ['dtype', 'test_add', 'test_ops'],
    named: '(?<![a-z])int16(?![a-z\d])', variant: '(?<![a-z])int16(?![a-z\d])',
    fix: 'Add a test that computes with this dtype on the device.'}
  - {id: '19.uint8', order: 203, priority: 3, path: both, title: 'Tensors of `uint8`',
    words: ['torch.uint8', 'np.uint8', 'kByte'], likely: ['dtype', 'test_add', 'test_ops'],
    named: '(?<![a-z])uint8(?![a-z\d])', variant: '(?<![a-z])uint8(?![a-z\d])',
    fix: 'Add a test that computes with this dtype on the device.'}
  - {id: '19.complex64', order: 204, priority: 3, path: both, title: 'Tensors of `complex64`',
    words: ['torch.complex64', 'torch.cfloat'], likely: ['complex', 'dtype', 'test_add', 'test_ops'],
    named: '(?<![a-z])complex64(?![a-z\d])', variant: '(?<![a-z])complex64(?![a-z\d])',
    fix: 'Add a test that computes with this dtype on the device.'}
  - {id: '19.complex128', order: 205, priority: 3, path: both, title: 'Tensors of `complex128`',
    words: ['torch.complex128', 'torch.cdouble'], likely: ['complex', 'dtype', 'test_add', 'test_ops'],
    named: '(?<![a-z])complex128(?![a-z\d])', variant: '(?<![a-z])complex128(?![a-z\d])',
    fix: 'Add a test that computes with this dtype on the device.'}
  - {id: '19.float8_e4m3fn', order: 206, priority: 3, path: both, title: 'Tensors of `float8_e4m3fn`',
    words: ['torch.float8_e4m3fn'], likely: ['float8', 'fp8', 'dtype', 'test_add', 'test_ops'],
    named: '(?<![a-z])float8_e4m3fn(?![a-z\d])', variant: '(?<![a-z])float8_e4m3fn(?![a-z\d])',
    fix: 'Add a test that computes with this dtype on the device.'}
  - {id: '19.float8_e5m2', order: 207, priority: 3, path: both, title: 'Tensors of `float8_e5m2`',
    words: ['torch.float8_e5m2'], likely: ['float8', 'fp8', 'dtype', 'test_add', 'test_ops'],
    named: '(?<![a-z])float8_e5m2(?![a-z\d])', variant: '(?<![a-z])float8_e5m2(?![a-z\d])',
    fix: 'Add a test that computes with this dtype on the device.'}
points: behaviour(row)
tests:
  - name: a test of each row, taken on trust
    sample: bare
    set: {trust_tests: true}
    files:
      tests/test_toy.py: |
        def test_1(device):
            torch.ones(2, dtype=torch.float16, device=device)
        def test_2(device):
            torch.ones(2, dtype=torch.bfloat16, device=device)
        def test_3(device):
            torch.ones(2, dtype=torch.float32, device=device)
        def test_4(device):
            torch.ones(2, dtype=torch.int8, device=device)
        def test_5(device):
            torch.ones(2, dtype=torch.int32, device=device)
        def test_6(device):
            torch.ones(2, dtype=torch.int64, device=device)
        def test_7(device):
            torch.ones(2, dtype=torch.bool, device=device)
        def test_8(device):
            torch.ones(2, dtype=torch.float64, device=device)
        def test_9(device):
            torch.ones(2, dtype=torch.int16, device=device)
        def test_10(device):
            torch.ones(2, dtype=torch.uint8, device=device)
        def test_11(device):
            torch.ones(2, dtype=torch.complex64, device=device)
        def test_12(device):
            torch.ones(2, dtype=torch.complex128, device=device)
        def test_13(device):
            torch.ones(2, dtype=torch.float8_e4m3fn, device=device)
        def test_14(device):
            torch.ones(2, dtype=torch.float8_e5m2, device=device)
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # torch.ones(2, dtype=torch.float16, device=device)
            # torch.ones(2, dtype=torch.bfloat16, device=device)
            # torch.ones(2, dtype=torch.float32, device=device)
            # torch.ones(2, dtype=torch.int8, device=device)
            # torch.ones(2, dtype=torch.int32, device=device)
            # torch.ones(2, dtype=torch.int64, device=device)
            # torch.ones(2, dtype=torch.bool, device=device)
            # torch.ones(2, dtype=torch.float64, device=device)
            # torch.ones(2, dtype=torch.int16, device=device)
            # torch.ones(2, dtype=torch.uint8, device=device)
            # torch.ones(2, dtype=torch.complex64, device=device)
            # torch.ones(2, dtype=torch.complex128, device=device)
            # torch.ones(2, dtype=torch.float8_e4m3fn, device=device)
            # torch.ones(2, dtype=torch.float8_e5m2, device=device)
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            torch.ones(2, dtype=torch.float16, device=device)
    points: {"*": 0}
