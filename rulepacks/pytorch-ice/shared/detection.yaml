# How long the detected backend will take to score. The detection itself is in the `pytorch` library.
define:
  # Time follows the amount of source. Test files are only counted: another process will read them.
  estimated_seconds: 0.4 + source.bytes / 9000000 + len(tests.files) / 3000 if is_scored else 0.5
  # Probes take far longer than reading, and most of that is compilation.
  estimate: >-
    "10 s to 5 min" if running else f"{round(estimated_seconds / 2, 1)} to {round(estimated_seconds * 2, 1)} s"
