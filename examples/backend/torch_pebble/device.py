"""What users reach as `torch.pebble`."""

import os

import torch


def device_count():
    return int(os.environ.get("PEBBLE_DEVICES", "1"))


def is_available():
    return device_count() > 0


def is_initialized():
    return True


def current_device():
    return 0


def synchronize(device=None):
    """Every kernel finishes before it returns."""


def manual_seed_all(seed):
    torch.default_generator.manual_seed(seed)


def empty_cache():
    raise NotImplementedError("pebble has no caching allocator yet")


def _is_in_bad_fork():
    return False
