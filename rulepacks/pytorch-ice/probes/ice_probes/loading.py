"""Loads the backend as its user would."""

from __future__ import annotations

import functools
import importlib
import importlib.util
import os
import sys
from dataclasses import dataclass
from typing import Any

import torch

AUTOLOAD, INSTALLED, FOLDER = "`import torch` alone", "importing its installed package", "importing it from its folder"


@dataclass(frozen=True)
class Device:
    name: str
    loaded_by: str
    backend: dict[str, Any]

    def reload(self) -> Device:
        """For a new process."""
        return device_for(self.backend)

    @property
    def module(self) -> Any:
        return getattr(torch, self.name, None)

    @property
    def count(self) -> int:
        return int(getattr(self.module, "device_count", lambda: 1)())


_loaded: dict[str, Device] = {}


def device_for(backend: dict[str, Any]) -> Device:
    name = backend["device"].partition(":")[0]
    if name not in _loaded:
        how = AUTOLOAD if _can_allocate(name) else _import(name, backend)
        # A name such as `hpu` parses with no backend behind it, so only a tensor is proof.
        made = torch.empty(2, device=name)
        if made.device.type != name:
            raise RuntimeError(f"a tensor asked for on {name} is on {made.device}")
        # By default, some GPUs trade the precision of float32 convolutions for speed.
        torch.backends.cudnn.allow_tf32 = False
        _loaded[name] = Device(name, how, backend)
    return _loaded[name]


def _import(name: str, backend: dict[str, Any]) -> str:
    packages = [backend["module"]] if backend["module"] else backend["packages"]
    if not packages:
        return AUTOLOAD
    installed = importlib.util.find_spec(packages[0].partition(".")[0]) is not None
    # Last on the path: an installed build has the compiled parts that a checkout lacks.
    sys.path.extend(os.path.join(backend["folder"], below) for below in ("", "src", "python"))
    errors = []
    for package in packages:
        try:
            module = importlib.import_module(package)
            if backend["attribute"]:
                start: Any = functools.reduce(getattr, backend["attribute"].split("."), module)
                start()
            elif not _can_allocate(name) and hasattr(module, "_autoload"):
                module._autoload()
        except Exception as error:
            errors.append(error)
        if _can_allocate(name):
            break
    if errors and not _can_allocate(name):
        raise errors[0]
    return INSTALLED if installed else FOLDER


def _can_allocate(name: str) -> bool:
    try:
        torch.empty(2, device=name)
    except Exception:
        return False
    return True


def responds(name: str) -> bool:
    try:
        torch.ones(2).to(name).cpu()
    except NotImplementedError:
        return True  # A missing kernel is no damage, and a new process would lack it too.
    except Exception:
        return False
    return True
