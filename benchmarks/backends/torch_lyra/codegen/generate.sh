#!/bin/bash
set -e
mkdir -p torch_lyra/csrc/generated
python -m torchgen.gen_backend_stubs --source_yaml codegen/lpu_functions.yaml \
  --output_dir torch_lyra/csrc/generated --impl_path torch_lyra/csrc/aten/Ops.cpp
