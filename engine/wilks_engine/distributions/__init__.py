"""Distributions of the response: log densities with closed-form derivatives, tails, moments and draws."""
