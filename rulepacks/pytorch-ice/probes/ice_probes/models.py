"""Models and libraries. Configurations are small and weights are random, so nothing is downloaded."""

from __future__ import annotations

from typing import Any

import torch

from .loading import Device
from .observing import Observations, compared, fact, library, moved, on_both

_LAYERS = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
_TOKENS = {"vocab_size": 64, "pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
_WHISPER = {
    f"{side}_{key}": value
    for side in ("encoder", "decoder")
    for key, value in (("layers", 1), ("attention_heads", 2), ("ffn_dim", 64))
}
_CONFIGURATIONS: dict[str, dict[str, Any]] = {
    "Llama": {**_LAYERS, **_TOKENS},
    "Bert": {**_LAYERS, **_TOKENS},
    "GPT2": {"n_embd": 32, "n_layer": 2, "n_head": 2, **_TOKENS},
    "T5": {"d_model": 32, "d_kv": 16, "d_ff": 64, "num_layers": 2, "num_heads": 2, **_TOKENS},
    "Whisper": {"d_model": 32, "num_mel_bins": 8, "max_source_positions": 8, **_WHISPER, **_TOKENS},
}


def _outputs(device: Device, model: Any, *inputs: Any, **named: Any) -> Observations:
    def output(place: str) -> Any:
        with torch.no_grad():
            placed = {name: value.to(place) for name, value in named.items()}
            result = moved(model.eval(), place)(*(each.to(place) for each in inputs), **placed)
        return result if isinstance(result, torch.Tensor) else result[0]

    return on_both("the output at a small size, with random weights", device, output)


def _transformer(family: str, head: str = "Model") -> Any:
    transformers = library("transformers")
    return getattr(transformers, family + head)(getattr(transformers, f"{family}Config")(**_CONFIGURATIONS[family]))


def _tokens() -> Any:
    return torch.randint(3, 64, (2, 8))


def transformer(device: Device, family: str) -> Observations:
    inputs = {"input_features": torch.randn(2, 8, 16)} if family == "Whisper" else {"input_ids": _tokens()}
    if family in ("T5", "Whisper"):
        inputs["decoder_input_ids"] = _tokens()
    return _outputs(device, _transformer(family), **inputs)


def generation(device: Device) -> Observations:
    model, prompt = _transformer("Llama", "ForCausalLM").eval(), _tokens()

    def generate(place: str) -> Any:
        return moved(model, place).generate(prompt.to(place), max_new_tokens=4, do_sample=False)

    return on_both("generated tokens", device, generate)


def resnet(device: Device) -> Observations:
    # Untrained, its outputs are in the hundreds. Normalizing them lets one tolerance serve every model.
    model = torch.nn.Sequential(library("torchvision").models.resnet50(), torch.nn.LayerNorm(1000))
    return _outputs(device, model, torch.randn(1, 3, 64, 64))


def vit(device: Device) -> Observations:
    model = library("torchvision").models.VisionTransformer(32, 8, 2, 2, 32, 64)
    model.heads = torch.nn.Identity()  # The head starts at zero, which would hide every error.
    return _outputs(device, model, torch.randn(2, 3, 32, 32))


def unet(device: Device) -> Observations:
    model = library("diffusers").UNet2DConditionModel(
        block_out_channels=(32, 32, 32, 32), layers_per_block=1, cross_attention_dim=16
    )
    return _outputs(device, model, torch.randn(1, 4, 16, 16), torch.tensor([3]), torch.randn(1, 4, 16))


def torchvision(device: Device) -> Observations:
    yield from resnet(device)
    resize = library("torchvision").transforms.Resize(8)
    yield from _outputs(device, resize, torch.rand(1, 3, 16, 16))


def torchaudio(device: Device) -> Observations:
    return _outputs(device, library("torchaudio").transforms.Spectrogram(n_fft=64), torch.randn(1, 512))


def peft(device: Device) -> Observations:
    adapters = library("peft")
    lora = adapters.LoraConfig(r=2, target_modules=["q_proj"], init_lora_weights=False)
    return _outputs(device, adapters.get_peft_model(_transformer("Llama"), lora), input_ids=_tokens())


def accelerate(device: Device) -> Observations:
    accelerator, model, inputs = library("accelerate").Accelerator(), torch.nn.Linear(8, 4), torch.randn(4, 8)
    yield fact("the device that it picks", accelerator.device.type, device.name)
    ours = accelerator.prepare(moved(model, "cpu"))
    accelerator.backward(ours(inputs.to(accelerator.device)).sum())
    model(inputs).sum().backward()
    yield from compared("a gradient", device, ours.weight.grad, model.weight.grad)
