"""Choosing among many models: subsets, penalties, cross-validation and simulation studies."""
