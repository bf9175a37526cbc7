# How long the detected backend will take to score. The detection itself is in the `pytorch` library.
define:
  # Time follows the amount of source. The tests are searched meanwhile, in another process.
  estimated_seconds: 1.1 + source.bytes / 12000000 if is_scored else 0.5
  # Probes take far longer than reading, and most of that is compilation.
  estimate: >-
    "10 s to 5 min" if running else f"{round(estimated_seconds / 2, 1)} to {round(estimated_seconds * 2, 1)} s"
