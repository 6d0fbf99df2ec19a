"""How far chi-square theory misleads with few replicates, measured by the F test, which is exact for normal data."""

import numpy as np
from scipy import special

from wilks_engine.inference.reference import Reference
from wilks_engine.inference.satterthwaite import applies_to
from wilks_engine.model.mixed.replication import compared_among_groups
from wilks_engine.phrases import quoted
from wilks_schemas.base import Notice

_TOO_LENIENT = 0.075
"""The true size at which a 5% test earns a warning."""


def f_test_p(deviance: float, df: int, n: int, residual_df: int) -> float:
    """The p-value of this deviance in a normal linear model of n observations."""
    return float(special.fdtrc(df, residual_df, np.expm1(deviance / n) * residual_df / df))


def is_too_lenient(df: int, n: int, residual_df: int) -> bool:
    """Whether a chi-square test at 5% would reject much too often."""
    return f_test_p(special.chdtri(df, 0.05), df, n, residual_df) >= _TOO_LENIENT


def narrow_interval_notices(reference: Reference) -> list[Notice]:
    """Of fixed effects whose replicates are a few groups. REML with Satterthwaite's t allows for that."""
    fit, model, found = reference.fit, reference.fit.model, {}
    if not (model.mixed and model.random and fit.status == "optimum") or (reference.satterthwaite and model.spec.reml):
        return []
    names, counts = np.array(model.pooled.names), [each.grouping.count for each in model.random]
    if not len(names) or not is_too_lenient(1, min(counts), max(min(counts) - len(names) + 1, 1)):
        return []
    for each, count, among in zip(model.random, counts, compared_among_groups(model.mixed, fit.theta), strict=True):
        among = among & (names != "(Intercept)")
        if among.any() and is_too_lenient(1, count, left := max(count - int(among.sum()) - 1, 1)):
            coverage = 1 - f_test_p(special.chdtri(1, 0.05), 1, count, left)
            remedy = (
                "/v1/terms and /v1/means allow for that, by REML."
                if applies_to(fit)
                else 'To test it, use /v1/terms with `test_method = "bootstrap"`.'
            )
            found[each.grouping.name] = (
                f"What is known of {quoted(names[among].tolist())} comes from comparing {count} groups of "
                f"`{each.grouping.name}`. With so few, a 95% interval covers only about {100 * coverage:.0f}% of the "
                f"time{'' if reference.satterthwaite else ', or less if it is a Wald interval'}. {remedy}"
            )
    return [Notice(code="small_sample", message=message) for message in found.values()]
