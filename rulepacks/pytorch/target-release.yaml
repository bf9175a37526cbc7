# The PyTorch that a backend is moved to, and what may be wrong with the user's choice of it.
define:
  # As text such as `2.13`, and as a surface.
  target_release: >-
    pytorch_surface("").version if param.pytorch_source
    else (param.pytorch_version or last(tables.releases)).removeprefix("v")
  pytorch: pytorch_surface(target_release)
  is_release_given: param.pytorch_version != none or param.pytorch_source != none
  # The releases whose headers, names and operators are in the table.
  stored_releases: '[release for release in tables.releases if stored_surface(tables.pytorch_layout, release)]'

  # A sentence, or none. `known_releases` are those that the pack can judge against.
  release_fault(known_releases): >-
    source_fault if param.pytorch_source
    else none if not param.pytorch_version or is_one_of_releases(param.pytorch_version, known_releases)
    else f"unknown PyTorch version `{param.pytorch_version}`. Known: {known_releases}. "
         + "For any other, give its checkout, wheel or installed package with --pytorch-source."
  is_one_of_releases(text, releases): text.matches(r"^v?\d+\.\d+") and any(version(each) == version(text)[:2] for each in releases)
  source_fault: >-
    f"{param.pytorch_source} does not state its version of PyTorch, in torch/version.py or version.txt"
    if target_release == none
    else f"{param.pytorch_source} holds PyTorch {target_release}, and --pytorch-version says {param.pytorch_version}. Give only one."
    if param.pytorch_version and version(param.pytorch_version)[:2] != version(target_release)[:2]
    else f"{param.pytorch_source} holds only part of PyTorch. Looked for {listed(parts_not_in_source, 4, '')}."
    if parts_not_in_source else none
  # Against a sparse checkout, or a package without its headers, everything would seem to be gone.
  parts_not_in_source: >-
    [part for part, entry in [["the header c10/core/Device.h", pytorch.header("c10/core/Device.h")],
                              ["the header ATen/ATen.h", pytorch.header("ATen/ATen.h")],
                              ["the package torchgen", pytorch.module("torchgen")],
                              ["the operators in native_functions.yaml", pytorch.operator("add.Tensor")]]
     if not entry.exists]
