"""Causal diagrams, and what they allow a model to adjust for."""
