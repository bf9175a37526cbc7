rationale: Whole models and casts exercise operators in the combinations that people use.
rows:
  - {id: '8.2.type-casting', order: 85, priority: 2, path: both, title: 'Casts between dtypes',
    words: ['.half()', '.bfloat16()', '.to(torch.', '.to(dtype', '.type(torch.'],
    signs: [{uses: ['.dtype']}, {titled: '_cast|_to$|_to_|conver'}],
    together: 'a check of the result',
    likely: ['test_to.', 'test_cast', 'dtype_cast', 'copy', 'test_ops'],
    named: '(\b|_)cast|to_dtype|(dtype|type)_conver',
    fix: 'Test this on the device, and pass the results with --test-results.'}
  - {id: '8.3.llama-2-7b', order: 87, priority: 1, path: both, title: 'Model: Llama-2-7B inference',
    words: ['LlamaFor', 'LlamaModel', 'LlamaConfig', 'Llama-2', 'llama-2'], likely: ['llama'], named: 'llama',
    fix: 'Add a test that runs this model on the device and compares it with the CPU.'}
  - {id: '8.3.resnet-50', order: 88, priority: 2, path: both, title: 'Model: ResNet-50',
    words: ['resnet50(', 'ResNet50', 'resnet-50', 'resnet50"', 'resnet50''', '.resnet50'], likely: ['resnet'],
    named: 'resnet.?50', fix: 'Add a test that runs this model on the device and compares it with the CPU.'}
  - {id: '8.3.bert-base', order: 89, priority: 2, path: both, title: 'Model: BERT-base',
    words: ['BertModel', 'BertFor', 'bert-base'], likely: ['bert'], named: '(?<![a-z])bert',
    fix: 'Add a test that runs this model on the device and compares it with the CPU.'}
  - {id: '8.3.gpt-2', order: 90, priority: 2, path: both, title: 'Model: GPT-2', words: ['GPT2', 'gpt2'],
    likely: ['gpt'], named: 'gpt.?2',
    fix: 'Add a test that runs this model on the device and compares it with the CPU.'}
  - {id: '8.3.vit', order: 91, priority: 3, path: both, title: 'Model: ViT',
    words: ['vit_b', 'vit_l', 'vit_base', 'ViTModel', 'ViTFor', 'VisionTransformer'], likely: ['vit'],
    named: '(\b|_)vit(\b|_)', fix: 'Add a test that runs this model on the device and compares it with the CPU.'}
  - {id: '8.3.stable-diffusion', order: 92, priority: 3, path: both, title: 'Model: The Stable Diffusion UNet',
    words: ['UNet2DCondition', 'StableDiffusion'], likely: ['stable'], named: 'stable.?diffusion',
    fix: 'Add a test that runs this model on the device and compares it with the CPU.'}
  - {id: '8.3.whisper', order: 93, priority: 3, path: both, title: 'Model: Whisper', words: ['Whisper', '/whisper'],
    likely: ['whisper'], named: 'whisper',
    fix: 'Add a test that runs this model on the device and compares it with the CPU.'}
  - {id: '8.3.t5', order: 94, priority: 3, path: both, title: 'Model: T5',
    words: ['T5For', 'T5Model', 'T5Encoder', 't5-small', 't5-base'], likely: ['t5'], named: '(\b|_)t5',
    fix: 'Add a test that runs this model on the device and compares it with the CPU.'}
points: behaviour(row)
tests:
  - name: a test of each row, taken on trust
    sample: bare
    set: {trust_tests: true}
    files:
      tests/test_toy.py: |
        def test_1(device):
            assert x.half().dtype == wanted
        def test_2(device):
            LlamaForCausalLM(config).to(device)(x)
        def test_3(device):
            models.resnet50().to(device)(x)
        def test_4(device):
            BertModel(config).to(device)(x)
        def test_5(device):
            GPT2Model(config).to(device)(x)
        def test_6(device):
            models.vit_b_16().to(device)(x)
        def test_7(device):
            UNet2DConditionModel().to(device)(x)
        def test_8(device):
            WhisperModel(config).to(device)(x)
        def test_9(device):
            T5Model(config).to(device)(x)
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # assert x.half().dtype == wanted
            # LlamaForCausalLM(config).to(device)(x)
            # models.resnet50().to(device)(x)
            # BertModel(config).to(device)(x)
            # GPT2Model(config).to(device)(x)
            # models.vit_b_16().to(device)(x)
            # UNet2DConditionModel().to(device)(x)
            # WhisperModel(config).to(device)(x)
            # T5Model(config).to(device)(x)
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            assert x.half().dtype == wanted
    points: {"*": 0}
