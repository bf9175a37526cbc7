"""What the user chose: the request, the configuration and answers, and the settings that they add up to."""
