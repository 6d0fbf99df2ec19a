"""Priors, posteriors and Bayesian comparison. Sampling itself is handed in from outside."""
