# The PyTorch version that the backend is judged against.
define:
  pytorch_version: param.pytorch_version or "2.13"
  pytorch_version_source: '"given"'
  pytorch_versions: "[]"
  backend_version: none
