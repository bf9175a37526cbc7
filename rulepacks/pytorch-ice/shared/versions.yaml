# The PyTorch version that the backend is judged against.
define:
  pytorch_version: param.pytorch_version or "2.13"
