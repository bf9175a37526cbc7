"""Collectives on one host: two processes where there are two devices, and else a group of one."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import torch
import torch.distributed as dist

from .loading import Device
from .observing import Observations, UnavailableError, difference, fact, moved, small_model


def _backend(device: Device) -> str:
    if not dist.is_available():
        raise UnavailableError("this PyTorch has no `torch.distributed`")
    capable = [name for name, devices in dist.Backend.backend_capability.items() if device.name in devices]
    name = dist.Backend.default_device_backend_map.get(device.name) or next((n for n in capable if n != "fake"), None)
    if name is None:
        raise RuntimeError(f"no process group is registered for {device.name}")
    return str(name)


@contextmanager
def _group(device: Device, folder: str, rank: int = 0, size: int = 1) -> Iterator[None]:
    if sys.platform == "linux":
        for variable in ("GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME"):
            os.environ.setdefault(variable, "lo")
    backend, store = _backend(device), dist.FileStore(os.path.join(folder, "store"), size)
    dist.init_process_group(backend, store=store, rank=rank, world_size=size, timeout=timedelta(seconds=60))
    try:
        yield
    finally:
        dist.destroy_process_group()


def _exchange(name: str, place: str, rank: int, size: int) -> tuple[Any, Any]:
    """What this rank ends with, and what it should."""
    everyone = [torch.arange(2.0 * size) + 10 * each for each in range(size)]
    ours, total = everyone[rank].clone().to(place), torch.stack(everyone).sum(0)
    if name == "all_reduce":
        dist.all_reduce(ours)
        return ours, total
    if name == "all_gather":
        parts = [torch.zeros(2 * size).to(place) for _ in everyone]
        dist.all_gather(parts, ours)
        return torch.cat([part.cpu() for part in parts]), torch.cat(everyone)
    if name == "reduce_scatter":
        part = torch.zeros(2).to(place)
        dist.reduce_scatter_tensor(part, ours)
        return part, total.chunk(size)[rank]
    if name == "all_to_all":
        mixed = torch.zeros(2 * size).to(place)
        dist.all_to_all_single(mixed, ours)
        return mixed, torch.cat([each.chunk(size)[rank] for each in everyone])
    if name == "ddp":
        return _data_parallel(place, rank, size)
    if name == "barrier":
        dist.barrier()
        return ours, everyone[rank]
    if name == "broadcast":
        dist.broadcast(ours, 0)
    elif size > 1:
        (dist.recv if rank else dist.send)(ours, 1 - rank)
    return ours, everyone[0]


def _data_parallel(place: str, rank: int, size: int) -> tuple[Any, Any]:
    torch.default_generator.manual_seed(0)
    model, inputs = small_model(), torch.randn(size, 4, 8)
    ours = torch.nn.parallel.DistributedDataParallel(moved(model, place))
    for each, batch in ((ours, inputs[rank].to(place)), (model, inputs)):
        optimizer = torch.optim.SGD(each.parameters(), lr=0.1)
        for _ in range(10):
            optimizer.zero_grad()
            each(batch).square().mean().backward()
            optimizer.step()
    return ours.module[0].weight, model[0].weight


def _as_rank(rank: int, name: str, device: Device, folder: str) -> None:
    device.reload().module.set_device(rank)
    with _group(device, folder, rank, 2):
        seen = difference(f"the result on rank {rank}", *_exchange(name, device.name, rank, 2))
    torch.save(seen, os.path.join(folder, str(rank)))


def collective(device: Device, name: str) -> Observations:
    _backend(device)
    with tempfile.TemporaryDirectory() as folder:
        if device.count > 1 or device.name == "cpu":
            torch.multiprocessing.spawn(_as_rank, (name, device, folder), nprocs=2)
            yield from [torch.load(os.path.join(folder, str(rank))) for rank in range(2)]
            return
        with _group(device, folder):
            yield difference("the result in a group of one", *_exchange(name, device.name, 0, 1))
    raise UnavailableError("it needs two devices, and there is one; a group of one raised no error")


def initialization(device: Device) -> Observations:
    with tempfile.TemporaryDirectory() as folder, _group(device, folder):
        yield difference("`all_gather` in a group of one", *_exchange("all_gather", device.name, 0, 1))


def mesh(device: Device) -> Observations:
    with tempfile.TemporaryDirectory() as folder, _group(device, folder):
        from torch.distributed.device_mesh import init_device_mesh

        made = init_device_mesh(device.name, (1,))
        yield fact("the mesh", [made.device_type, made.get_group().size()], [device.name, 1])
