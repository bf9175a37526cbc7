# Whether a test puts work on this backend's device. Phrases are those of `Case.uses`.
tables:
  test_devices:
    accelerators: [cuda, mps, xpu]
    # The test makes up a backend, or replaces part of PyTorch.
    fakes: ['_register_device_module(', 'MagicMock(', 'Mock(', 'patch("torch*']
    needs_cuda: ['@onlyCUDA', '@requires_cuda*', 'skip*(not TEST_CUDA*', 'skip*(not torch.cuda.is_available', 'skipUnless(TEST_CUDA*',
      'skipUnless(torch.cuda.is_available']
    # Work goes to whichever accelerator there is.
    any_accelerator: ['torch.accelerator.*', '!torch.accelerator.is_available', 'from torch.accelerator']
    # A variable that holds a device, and not the attribute, the keyword or a function of that name.
    variable: ['*device', '*DEVICE', 'device_type', 'DEVICE_TYPE', 'self.*device', 'cls.*device', 'args.*device', 'self.device_type',
      '!.device', '!.device_type', '!*device=', '!device_type=', '!*device(', '!"device":']
    # The backend takes over what is addressed to CUDA by assigning to one of these.
    cuda_entries: [torch.cuda, torch.Tensor.cuda, 'sys.modules["torch.cuda"]', "sys.modules['torch.cuda']"]

define:
  device_names: unique([backend, dispatch_key.lower()] + (["privateuseone"] if dispatch_key == "PrivateUse1" else []))
  other_accelerators: '[name for name in tables.test_devices.accelerators if name not in device_names]'
  other_devices: '["cpu"] + [name for name in other_accelerators if name != "cuda" or not cuda_redirects]'
  own_packages: >-
    [] if is_pytorch_tree else unique(
      [f"torch_{backend}"] + ([package_name.replace("-", "_")] if package_name else [])
      + [call.file.relative.split("/")[-2] for call in renames + module_registrations
         if call.file.name == "__init__.py" and folder_of(call.file)]
      + [file.relative.split("/")[-2] for file in target.files("**/torch_*/__init__.py", "product")])

  placing(name): '[f''"{name}"'', f''"{name}:'', f".{name}(", f"{name}_device("]'
  addressing(name): >-
    placing(name) + [f"torch.{name}.", f"from torch import {name}", f"{name}::",
                     f"ProfilerActivity.{name.upper()}", f"!torch.{name}.is_available", "!import torch."]
  on_key: >-
    [f"k{dispatch_key}", f"DeviceType::{dispatch_key}", f"DispatchKey::{dispatch_key}", f"ProfilerActivity.{dispatch_key}",
     f"@only{dispatch_key.upper()}"]
    + (["_get_privateuse1_backend_name", "get_privateuse1_backend", "PrivateUse1TestBase"] if dispatch_key == "PrivateUse1" else [])
  addresses_device: >-
    [phrase for name in device_names for phrase in addressing(name)] + on_key + [f"*_{backend}::"]
    + [phrase for name in own_packages
       for phrase in [f"{name}.", f"from {name} import", f"!{name}.testing", f"!{name}.__*", f"!{name}.{backend}.is_available"]]
  # Shared code asks about many devices, so there only the choice of one counts.
  chooses_device: >-
    [phrase for name in device_names for phrase in placing(name) + [f'!== "{name}', f'!!= "{name}', f'!"{name}" in']] + on_key
  addresses_others: '[phrase for name in other_accelerators for phrase in addressing(name) + [f"k{name.upper()}"]]'
  chooses_others: >-
    [phrase for name in other_accelerators + ["cpu"] for value in [f'"{name}', f'torch.device("{name}']
     for phrase in [f"*device = {value}", f"*DEVICE = {value}", f"return {value}", f'"device", [{value}"]',
                    f'params=[{value}"]', f"def *(device={value}", f"def *(self, device={value}"]]

  cuda_redirects: >-
    [file for file in source.containing([f"{entry} = " for entry in tables.test_devices.cuda_entries], "python")
     if any(each.text in tables.test_devices.cuda_entries for each in file.find("(assignment left: (_) @assigned)"))]
  # A redirect in a module of its own is for the tests that ask for it, unless the package loads that module itself.
  redirect_is_automatic: >-
    any(file == entry or file.name.removesuffix(".py") in entry.words
        for file in cuda_redirects for entry in target.files([f"**/{name}/__init__.py" for name in own_packages], "product")
        if own_packages)
  borrows_cuda(case): >-
    case.uses(addressing("cuda")) and cuda_redirects
    and (redirect_is_automatic or any(file.name.removesuffix(".py") in case.file.text for file in cuda_redirects))

  is_among(text, names): any(f'"{name}"' in text or f'"{name}:' in text for name in names)
  names_other_device(text): is_among(text, other_devices) and not is_among(text, device_names)
  is_instantiated_here(call): >-
    not names_other_device(call.arg("only_for", 3) or "") and not is_among(call.arg("except_for", 2) or "", device_names)
  is_faked(case): >-
    case.uses(tables.test_devices.fakes)
    or any(not is_among(call.arg("backend_name", 0) or "", device_names) for call in case.calls("rename_privateuse1_backend("))

  runs_on_device(case):
    let:
      instantiations: case.calls("instantiate_device_type_tests(")
      has_variable: case.uses(tables.test_devices.variable)
      is_for_others: case.uses(addresses_others)
    value: >-
      false if str(case.owner).endswith(["CPU", "Cpu"]) or case.uses("@onlyCPU") or is_faked(case)
      else true if case.uses(addresses_device) or borrows_cuda(case)
      else backend == "cuda" if case.uses(tables.test_devices.needs_cuda)
      else any(is_instantiated_here(call) for call in instantiations) if instantiations
      else has_variable and case.uses(chooses_device, support=true) if is_for_others
      else case.uses(tables.test_devices.any_accelerator) or case.uses(chooses_device, support=true)
           or has_variable and not case.uses(chooses_others, support=true)

  other_device_literal: >-
    '^"(' + "|".join(other_devices) + ')(:[0-9]+)?"$'
  is_aimed_elsewhere(call): >-
    any(call.callee.startswith(f"torch.{name}.") for name in other_devices)
    or (call.arg("device") or call.arg("device_type", 0) or "").matches(other_device_literal)
  # A test may use the device, and yet try the feature only on another, as in `autocast("cpu")`.
  aims_elsewhere(case, words):
    let:
      found: case.calls(words)
    value: >-
      found and all(is_aimed_elsewhere(call) for call in found)
      and not case.uses([f"*{word}" for word in words if not word.endswith("(")])
  moves_to_device(case): >-
    case.calls([f".{name}(" for name in device_names + (["cuda"] if cuda_redirects else [])])
    + [call for call in case.calls(".to(") for place in [call.arg("device", 0)]
       if place and not place.matches(r"dtype|^torch\.(?!device)") and not names_other_device(place)]

  # A result is another device's if its parameters or its class say so; or, with no source to go by, its module.
  ran_elsewhere(run, case):
    let:
      words: (run.parameters if case else f"{run.parameters} {run.owner}").lower().find_all("[a-z0-9]+")
    value: >-
      any(name in words or run.owner.lower().endswith(name) for name in other_devices) and not any(name in words for name in device_names)
