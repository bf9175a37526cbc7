rationale: Most people reach PyTorch through other libraries.
rows:
  - {id: '21.transformers', order: 214, priority: 1, path: both, title: 'Library: transformers',
    words: ['transformers'],
    signs: [{imports: transformers}],
    together: 'a use of the library', likely: ['transformers'], named: '(?<![a-z])transformers(?![a-z])',
    fix: 'Add a test that uses this library on the device.'}
  - {id: '21.accelerate', order: 215, priority: 2, path: both, title: 'Library: accelerate', words: ['accelerate'],
    signs: [{imports: accelerate}],
    together: 'a use of the library', likely: ['accelerate'], named: '(?<![a-z])accelerate(?![a-z])',
    fix: 'Add a test that uses this library on the device.'}
  - {id: '21.deepspeed', order: 216, priority: 2, path: both, title: 'Library: deepspeed', words: ['deepspeed'],
    signs: [{imports: deepspeed}],
    together: 'a use of the library', likely: ['deepspeed'], named: '(?<![a-z])deepspeed(?![a-z])',
    fix: 'Add a test that uses this library on the device.'}
  - {id: '21.torchvision', order: 217, priority: 2, path: both, title: 'Library: torchvision', words: ['torchvision'],
    signs: [{imports: torchvision}],
    together: 'a use of the library', likely: ['torchvision'], named: '(?<![a-z])torchvision(?![a-z])',
    fix: 'Add a test that uses this library on the device.'}
  - {id: '21.peft', order: 218, priority: 2, path: both, title: 'Library: peft', words: ['peft'],
    signs: [{imports: peft}],
    together: 'a use of the library', likely: ['peft'], named: '(?<![a-z])peft(?![a-z])',
    fix: 'Add a test that uses this library on the device.'}
  - {id: '21.flash-attention', order: 219, priority: 2, path: both, title: 'Library: Flash Attention',
    words: ['flash_attn', 'flash_attention', 'FLASH_ATTENTION'],
    signs: [{imports: flash_attn}, {uses: ['*flash_att*(', FLASH_ATTENTION]}],
    together: 'a use of the library', likely: ['flash'], named: 'flash_?att',
    fix: 'Add a test that uses this library on the device.'}
  - {id: '21.triton', order: 220, priority: 2, path: both, title: 'Library: triton', words: ['triton'],
    signs: [{imports: triton}],
    together: 'a use of the library', likely: ['triton'], named: '(?<![a-z])triton(?![a-z])',
    fix: 'Add a test that uses this library on the device.'}
  - {id: '21.vllm', order: 221, priority: 2, path: both, title: 'Library: vLLM or TGI',
    words: ['vllm', 'text_generation'],
    signs: [{imports: vllm}, {imports: text_generation}],
    together: 'a use of the library', likely: ['vllm'], named: '(?<![a-z])vllm(?![a-z])',
    fix: 'Add a test that uses this library on the device.'}
  - {id: '21.megatron-lm', order: 222, priority: 3, path: both, title: 'Library: Megatron-LM', words: ['megatron'],
    signs: [{imports: megatron}],
    together: 'a use of the library', likely: ['megatron'], named: '(?<![a-z])megatron(?![a-z])',
    fix: 'Add a test that uses this library on the device.'}
  - {id: '21.torchaudio', order: 223, priority: 3, path: both, title: 'Library: torchaudio', words: ['torchaudio'],
    signs: [{imports: torchaudio}],
    together: 'a use of the library', likely: ['torchaudio'], named: '(?<![a-z])torchaudio(?![a-z])',
    fix: 'Add a test that uses this library on the device.'}
  - {id: '21.torchtune', order: 224, priority: 3, path: both, title: 'Library: torchtune', words: ['torchtune'],
    signs: [{imports: torchtune}],
    together: 'a use of the library', likely: ['torchtune'], named: '(?<![a-z])torchtune(?![a-z])',
    fix: 'Add a test that uses this library on the device.'}
  - {id: '21.bitsandbytes', order: 225, priority: 3, path: both, title: 'Library: bitsandbytes',
    words: ['bitsandbytes'],
    signs: [{imports: bitsandbytes}],
    together: 'a use of the library', likely: ['bitsandbytes'], named: '(?<![a-z])bitsandbytes(?![a-z])',
    fix: 'Add a test that uses this library on the device.'}
points: behaviour(row)
tests:
  - name: a test of each row, taken on trust
    sample: bare
    set: {trust_tests: true}
    files:
      tests/test_toy.py: |
        def test_1(device):
            import transformers; transformers.run(x)
        def test_2(device):
            import accelerate; accelerate.run(x)
        def test_3(device):
            import deepspeed; deepspeed.run(x)
        def test_4(device):
            import torchvision; torchvision.run(x)
        def test_5(device):
            import peft; peft.run(x)
        def test_6(device):
            import flash_attn; flash_attn.run(x)
        def test_7(device):
            import triton; triton.run(x)
        def test_8(device):
            import vllm; vllm.run(x)
        def test_9(device):
            import megatron; megatron.run(x)
        def test_10(device):
            import torchaudio; torchaudio.run(x)
        def test_11(device):
            import torchtune; torchtune.run(x)
        def test_12(device):
            import bitsandbytes; bitsandbytes.run(x)
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # import transformers; transformers.run(x)
            # import accelerate; accelerate.run(x)
            # import deepspeed; deepspeed.run(x)
            # import torchvision; torchvision.run(x)
            # import peft; peft.run(x)
            # import flash_attn; flash_attn.run(x)
            # import triton; triton.run(x)
            # import vllm; vllm.run(x)
            # import megatron; megatron.run(x)
            # import torchaudio; torchaudio.run(x)
            # import torchtune; torchtune.run(x)
            # import bitsandbytes; bitsandbytes.run(x)
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            import transformers; transformers.run(x)
    points: {"*": 0}
