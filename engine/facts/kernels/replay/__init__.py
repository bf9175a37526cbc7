"""What a Triton kernel does on one small problem: problems, the executor, and its log."""
