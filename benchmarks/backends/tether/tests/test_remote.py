import torch
import tether


def test_matmul_shape():
    a = torch.empty(3, 3, device="tether")
    assert (a @ a).cpu().shape == (3, 3)
