import torch
import torch_pebble

torch_pebble.start()


def test_tensor_moves_to_the_device_and_back():
    values = torch.tensor([1.0, -2.0])
    assert torch.equal(values.to("pebble").cpu(), values)


def test_add():
    ones = torch.ones(2, device="pebble")
    assert (ones + ones).cpu().tolist() == [2.0, 2.0]
