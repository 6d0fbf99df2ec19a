"""Puts what is doubtful in a fit's random effects into words."""

import numpy as np

from wilks_engine.inference.fit import Fit
from wilks_engine.phrases import listed
from wilks_schemas.base import WarningCode

_OUT_OF_RANGE = 0.001
"""The share of new groups' rows that may be out of range before the lost probability is worth a warning."""
_DRAWN_CELLS = 200_000


def singular_names(fit: Fit) -> dict[str, str]:
    """Each SD of 0 and each correlation of a singular matrix, with what to say of it; "" for one that is just idle."""
    found = {}
    for each in fit.model.random:
        sizes = [slot.options.fixed if slot.index is None else fit.limits[slot.index] for slot in each.slots]
        for slot, size, (j, k) in zip(each.slots, sizes, each.pairs, strict=True):
            state = None if slot.index is None else fit.states[slot.index]
            if j != k and state == "not_identifiable" and 0 in (sizes[j], sizes[k]):
                found[slot.name] = ""
            elif state == "on_bound" and (size == 0 if j == k else abs(size or 0) == 1):
                found[slot.name] = f"`{slot.name}` is {size:g}"
            elif state == "on_bound" and j != k and size not in (slot.options.lower, slot.options.upper):
                found[slot.name] = f"the correlations among `{each.grouping.name}` make one effect a sum of the others"
    return found


def random_effect_notices(fit: Fit) -> list[tuple[WarningCode, str]]:
    """Of a singular fit, an integral that did not settle, and effects that lead out of range."""
    found: list[tuple[WarningCode, str]] = []
    if causes := list(dict.fromkeys(filter(None, (names := singular_names(fit)).values()))):
        message = (
            f"The fit is singular: {listed(causes)}. That is a proper maximum, so the log-likelihood and AIC hold. It "
            "says that the data show no such variation, and not that there is none: /v1/profiles gives the range. "
            "The other standard errors assume that it stays there."
        )
        message += " A correlation has no meaning where an SD is 0." * ("" in names.values())
        found.append(("estimate_on_bound", message))
    if fit.integration_error:
        message = (
            f"The log-likelihood may be off by {fit.integration_error:.2g}, as the integral over the random effects is "
            "rough. That happens where a group's rows limit its effect on one side only, as when all are zeros, or "
            "allow it two separate values."
        )
        found.append(("rough_integral", message))
    if (share := _out_of_range(fit)) > _OUT_OF_RANGE:
        message = (
            f"In {100 * share:.2g}% of the rows of new groups, the random effects would put a mean, a probability or "
            "an SD out of range. The likelihood counts those as impossible, which makes it too low. Give the "
            "parameter a link, such as `log` or `logit`."
        )
        found.append(("out_of_range", message))
    return found


def _out_of_range(fit: Fit) -> float:
    if (likelihood := fit.model.mixed) is None or not fit.model.structure.constrained:
        return 0.0
    count = max(_DRAWN_CELLS // likelihood.rows, 1)
    u = np.random.default_rng(0).standard_normal((count, likelihood.integrand.design.size))
    rows, beta = likelihood.with_effects(np.tile(fit.theta, (count, 1)), u)
    pairs = zip(rows.arguments(beta), likelihood.distribution.arguments.values(), strict=False)
    return float(np.any([(values < domain.lower) | (values > domain.upper) for values, domain in pairs], axis=0).mean())
