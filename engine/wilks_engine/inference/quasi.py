"""Estimates the dispersion of a quasi family."""

from collections.abc import Callable

from wilks_engine.arrays import Array
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.overdispersion import pearson
from wilks_engine.model.binding import BoundModel, restated
from wilks_engine.tolerances import NO_CHANGE, RANK
from wilks_schemas.problems import Refusal

_MOST_ROUNDS = 6


def with_dispersion(fit: Fit, maximum: Callable[[BoundModel, Array], Fit]) -> Fit:
    """The fit with its deviance divided by Pearson's dispersion, as in R's `summary` of a quasi `glm`.

    It is then in units of log-likelihood, so its errors, profiles and tolerances are those of any other fit. The
    estimates do not depend on the dispersion, but a small one shows that the solver stopped too soon.
    """
    dispersion = 1.0
    for _ in range(_MOST_ROUNDS):
        if not fit.reached_supremum:
            return fit
        found = pearson(fit)
        if fit.model.spec.dispersion and found and abs(found.c_hat - 1) < NO_CHANGE:
            return fit
        if found is None or not (dispersion := dispersion * found.c_hat) > RANK * fit.model.likelihood.observed.y.max():
            break
        fit = maximum(restated(fit.model, dispersion=dispersion), fit.theta[None])
    detail = f"`{fit.model.name}` passes through every row, so there is no scatter to estimate its dispersion from."
    raise Refusal("no_estimates", detail, "Use fewer terms or more data.", field=fit.model.field)
