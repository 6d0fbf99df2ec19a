"""How sure an estimate is, and whether a model fits at all."""
