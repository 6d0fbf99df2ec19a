"""The tolerances of fitting, each with its reason. Most are in units of log-likelihood, which has no other scale."""

import sys

EPSILON = sys.float_info.epsilon
TINY = 1e-300
"""Takes the place of 0 as a divisor."""

RANK = 1e-12
"""A singular value below this, in a matrix with columns of length 1, is 0. Rounding in a tape reaches a tenth of it."""
ALIASED = 1e-11
"""The same for a column of a design, as in R's `glm`, so that both drop the same columns."""
INVOLVED = 1e-6
"""A coefficient takes part in a direction of length 1 if its component is at least this."""
WELL_CONDITIONED = 1e-8
"""The least eigenvalue of a Hessian with a unit diagonal at which the normal equations still give eight digits."""
ACCURATE = 1e-6
"""The same for ten digits. Above it they take the place of a QR factor, which costs far more."""
LEAST_CURVATURE = 1e-14
"""An eigenvalue of such a Hessian below this is rounding error, and counts as this."""

CONVERGED = 1e-9
"""The Newton decrement gᵀH⁻¹g at which a fit stops. It is then within 3e-5 standard errors, and takes one more step."""
NO_CHANGE = 1e-6
"""Two log-likelihoods this close are equal. It allows for two solvers' errors, and for the tail of a limit."""
SAME_OPTIMUM = 1e-5
"""Searches that end this close found one optimum. They stop sooner than a fit does."""
IMPROVEMENT = 1e-4
"""A gain this large shows that a fit was not at the maximum."""
SMALL_STEP = 1e-3
"""A Newton step below this share of its coefficient has died away. On the way to infinity it stays above 1 / 700."""
