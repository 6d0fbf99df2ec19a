"""Ranks models by information criteria, and tests nested ones against each other."""
