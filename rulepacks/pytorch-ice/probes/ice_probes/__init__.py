"""The readiness probes, by subject. Each takes the device and yields observations."""
