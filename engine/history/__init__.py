"""What earlier runs left behind: baselines, and reports to compare with."""
