format: 1
name: pytorch
version: 1.0.0
description: How a PyTorch backend is read, and what each release of PyTorch offers it. A library with no rules of its own.

parameters:
  pytorch_version: {type: text, help: "The release of PyTorch to check against. Default: the newest."}
  pytorch_source: {type: path, help: "A checkout, wheel or installed package of PyTorch, to judge against in place of a release."}
  path:
    type: text
    choices: [pu1, fork, in-tree-key, hybrid, private]
    help: "The integration path. Default: detected from the source."
  device: {type: text, help: "The device's name. Default: detected from the source."}

targets:
  noun: backend
  names:
    openreg: {aliases: [open registration], distributions: [torch_openreg], repository: "https://github.com/pytorch/pytorch",
      folder: test/cpp_extensions/open_registration_extension/torch_openreg}
    npu: {aliases: [ascend, ascend npu, huawei ascend], distributions: [torch_npu], repository: "https://github.com/Ascend/pytorch"}
    spyre: {aliases: [ibm spyre], distributions: [torch_spyre], repository: "https://github.com/torch-spyre/torch-spyre"}
    xla: {aliases: [tpu, pytorch xla], distributions: [torch_xla], repository: "https://github.com/pytorch/xla"}
    hpu: {aliases: [gaudi, habana, habana gaudi, intel gaudi], distributions: [habana_torch_plugin],
      repository: "https://github.com/HabanaAI/gaudi-pytorch-bridge"}
    mcpu: {distributions: [torch_mcpu], repository: "https://github.com/kzwrime/torch_mcpu"}
    musa: {aliases: [moore threads], distributions: [torch_musa], repository: "https://github.com/MooreThreads/torch_musa"}
    mlu: {aliases: [cambricon, cambricon mlu], distributions: [torch_mlu], repository: "https://github.com/Cambricon/torch_mlu"}

roles:
  vendored: [third_party/, third-party/, thirdparty/, 3rdparty/, /vendor/, /external/, _vendor/, vendored/, node_modules/,
    site-packages/, RegistrationDeclarations.h]
  ci: [.github/, .ci/, .circleci/, .buildkite/, ci/, .gitlab-ci.yml, "Jenkinsfile*", "*.jenkinsfile", azure-pipelines.yml]
  docs: [docs/, doc/, examples/, example/, benchmarks/, benchmark/, tutorials/, "*.md", "*.rst", "*.ipynb"]
  test: [test/, tests/, testing/, "*_tests/", "test_*", "*_test.*", "*_tests.*", conftest.py]
  stub: ["*.pyi"]
  template: ["*.jinja", "*.jinja2", "*.j2", "*.in", "*.tmpl", "*.tpl", "*.template"]

include:
  - releases.yaml
  - target-release.yaml
  - files.yaml
  - package.yaml
  - requirements.yaml
  - versions.yaml
  - detection.yaml
  - cpp-registrations.yaml
  - python-registrations.yaml
  - operator-lists.yaml
  - operators.yaml
  - cpp-build.yaml
  - classes.yaml
  - cpp-breaks.yaml
  - python-breaks.yaml
  - breaks.yaml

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
    python_operators: torch.ops.aten
    operator_files: [torchgen/packaged/ATen/native/native_functions.yaml, aten/src/ATen/native/native_functions.yaml]
    version_files: [torch/version.py, version.txt]
    # Each of these takes in the names of another with `using namespace`.
    same_namespaces: [c10, at, torch]

define:
  # What `--pytorch-source` holds, or else the release. None for a release that the table lacks.
  pytorch_surface(release): >-
    read_surface(tables.pytorch_layout, param.pytorch_source) if param.pytorch_source
    else stored_surface(tables.pytorch_layout, release)
