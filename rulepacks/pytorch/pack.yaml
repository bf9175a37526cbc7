format: 1
name: pytorch
version: 1.0.0
description: What each release of PyTorch offers to a backend. A library with no rules of its own.

parameters:
  pytorch_source: {type: path, help: "A checkout, wheel or installed package of PyTorch, to judge against in place of a release."}

include: [releases.yaml, classes.yaml]

tables:
  pytorch_layout:
    name: PyTorch
    table: pytorch-releases
    packages: [torch, torchgen]
    include_folder: torch/include
    checkout_include_folders: [., aten/src]
    inner_include_folders: [torch/csrc/api/include]
    header_folders: [ATen, c10, c10d, caffe2, torch, THH, TH, THC]
    # Thousands of generated declarations, one for each operator.
    unread_headers: [ATen/ops/, ATen/RedispatchFunctions.h, ATen/RegistrationDeclarations.h, ATen/VmapGeneratedPlumbing.h]
    generated: [ATen/ops/*, "ATen/*Functions.h", "ATen/*Functions_inl.h", "ATen/*Operators.h", "ATen/*Config.h",
      ATen/RegistrationDeclarations.h, ATen/VmapGeneratedPlumbing.h, ATen/ViewMetaClasses.h, ATen/core/TensorBody.h,
      ATen/core/aten_interned_strings.h, "*/enum_tag.h", "*cmake_macros.h", "*/generated/*", torch/version,
      "torch/testing/_internal/generated*", "torchgen/packaged*"]
    # The compiled module adds these to modules that are written in Python.
    undeclared_names: ["torch.cuda.*Tensor", "torch.sparse.*Tensor", torch.multiprocessing._prctl_pr_set_pdeathsig]
    operator_files: [torchgen/packaged/ATen/native/native_functions.yaml, aten/src/ATen/native/native_functions.yaml]
    version_files: [torch/version.py, version.txt]
    # Each of these takes in the names of another with `using namespace`.
    same_namespaces: [c10, at, torch]

define:
  # What `--pytorch-source` holds, or else the release. None for a release that the table lacks.
  pytorch_surface(release): >-
    read_surface(tables.pytorch_layout, param.pytorch_source) if param.pytorch_source
    else stored_surface(tables.pytorch_layout, release)
