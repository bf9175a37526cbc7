"""What the user chose: configuration, settings, answers, and the plan that joins them."""
