"""Special functions, derivatives and integrals, which know nothing of models."""
