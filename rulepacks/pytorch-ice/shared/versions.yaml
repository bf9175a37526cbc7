# The PyTorch version that the rows are judged against. Those that the backend names are found by the `pytorch` library.
define:
  sourceless_version: none if target.has_source else running_version
  pytorch_version: >-
    target_release if is_release_given
    else sourceless_version or first(pytorch_versions).version or last(tables.releases)
  pytorch_version_source: >-
    f"that of {param.pytorch_source}" if param.pytorch_source
    else "given" if param.pytorch_version
    else "the one that ran the probes" if sourceless_version
    else f"{first(pytorch_versions).kind} at {first(pytorch_versions).place}" if pytorch_versions
    else "the newest that this pack knows; the backend names none"
