"""Maximum likelihood: automatic starts, a batched Newton solver, and a diagnosis of where it ended."""
