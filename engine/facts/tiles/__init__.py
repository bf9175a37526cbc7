"""Facts about tile programs: one abstract interpreter builds a graph of values, and the rest read it."""
