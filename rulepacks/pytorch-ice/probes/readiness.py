"""The entry to the readiness probes. They only observe; shared/probes.yaml judges what they saw."""

from __future__ import annotations

import importlib
from typing import Any

import torch
from ice_probes import loading, operators
from ice_probes.observing import Observation, Observations, UnavailableError


def load(facts: dict[str, Any]) -> dict[str, Any]:
    """Whether the device can be made at all."""
    found = {"version": torch.__version__.partition("+")[0]}
    try:
        return {**found, "how": loading.device_for(facts["backend"]).loaded_by}
    except Exception as error:
        return {**found, "error": _describe(error)}


def observe(facts: dict[str, Any]) -> dict[str, Any]:
    """Runs one probe: `subject.function`, or `op.name` for an operator."""
    device = loading.device_for(facts["backend"])
    seen: list[Observation] = []
    try:
        torch.default_generator.manual_seed(0)
        for observation in _start(facts["probe"], device):
            seen.append(observation)
    except UnavailableError as reason:
        return {"seen": seen, "unavailable": str(reason)}
    except Exception as error:
        # Some errors leave a device unusable for the rest of the process.
        return {"seen": seen, "error": _describe(error), "restart": not loading.responds(device.name)}
    return {"seen": seen}


def _start(probe: str, device: loading.Device) -> Observations:
    subject, _, name = probe.partition(".")
    if subject == "op":
        return operators.observe(name, device)
    name, _, argument = name.partition(":")
    function = getattr(importlib.import_module(f"ice_probes.{subject}"), name)
    observations: Observations = function(device, argument) if argument else function(device)
    return observations


def _describe(error: Exception) -> str:
    first_line = str(error).strip().replace(":\n", ": ").partition("\n")[0].partition(" This could be because")[0]
    return f"{type(error).__name__}: {first_line[:200]}"
