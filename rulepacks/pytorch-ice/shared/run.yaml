# The PyTorch version that the rows are judged against, and how long a run takes.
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

  # Time follows the amount of source. Test files are only scanned, and count for less.
  estimated_seconds: 0.4 + (source.bytes + tests.bytes / 4) / 6000000 if is_scored else 0.5
  # Probes take far longer than reading, and most of that is compilation.
  estimate: >-
    "10 s to 5 min" if running else f"{round(estimated_seconds / 2, 1)} to {round(estimated_seconds * 2, 1)} s"
