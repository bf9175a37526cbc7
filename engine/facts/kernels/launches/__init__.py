"""How tile programs are launched: values from tables and launch sites, found without running anything."""
