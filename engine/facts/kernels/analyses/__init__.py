"""What holds of a kernel for all sizes."""
