import torch
import tiletorch


def test_layer_norm():
    model, x = torch.nn.LayerNorm(8), torch.randn(2, 8)
    expected = model(x)
    torch.testing.assert_close(tiletorch.inferenceModel(model)(x), expected)
