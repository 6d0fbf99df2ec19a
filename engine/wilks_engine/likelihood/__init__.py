"""A model bound to data, as the one `Likelihood` that every method consumes."""
