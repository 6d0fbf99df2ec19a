"""Likelihood ratio tests, each with the reference distribution that its pair of models calls for."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from wilks_engine.comparison.bootstrap_tests import NO_GAIN, bootstrap
from wilks_engine.comparison.nesting import Embedding
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.normal_models import has_known_sd
from wilks_engine.inference.reference import Reference
from wilks_engine.inference.resampling import Simulator
from wilks_engine.inference.small_samples import f_test_p, is_too_lenient
from wilks_engine.model.mixed.layout import Grouping
from wilks_engine.model.mixed.replication import compared_among_groups
from wilks_engine.progress import Progress
from wilks_engine.tolerances import IMPROVEMENT
from wilks_schemas.base import Notice
from wilks_schemas.comparisons import ComparisonRequest, LikelihoodRatioTest, TestMethod
from wilks_schemas.terms import TermsRequest

_NEGLIGIBLE_P = 1e-6
_NOTES = {
    "interior": None,
    "edge": "The reduced model lies on a boundary of the full one, so the reference is an equal mixture of "
    "those for df − 1 and df degrees of freedom.",
    "corner": "The reduced model lies on several boundaries of the full one, where no simple mixture is exact.",
    "singular": "Some parameters of the full model have no meaning, or no slope, under the reduced one, so the "
    "deviance is not chi-square.",
}
_FEWEST_REPLICATES = 99
"""A bootstrap that is stopped sooner could not give a p-value of 0.01."""


@dataclass(frozen=True)
class NestedPair:
    """Two fits, how the reduced one lies within the full one, and twice the difference in log-likelihood."""

    name: str
    reduced: Reference
    full: Reference
    embedding: Embedding
    deviance: float


def p_value(reduced: Reference, full: Reference, deviance: float, *, boundary: bool) -> tuple[float, TestMethod]:
    """The F test of R's `anova` for two normal models; otherwise chi-square, on the deviance over any c-hat.

    A known SD against an estimated one has no F, but the deviance's own distribution is known.
    On a boundary it is the equal mixture for df − 1 and df restrictions (Self and Liang, 1987), which is exact with
    one parameter on the boundary, and an upper limit with several.
    """
    df, sd = full.fit.k - reduced.fit.k, reduced.sd and full.sd

    def tail(restrictions: int) -> float:
        if not restrictions:
            return float(deviance <= NO_GAIN)
        if sd:
            # Where the estimate lies on the boundary, the full model has one more residual degree of freedom.
            return replace(sd, df=sd.df + df - restrictions).f_tail(deviance, restrictions)
        return float(special.chdtrc(restrictions, deviance / full.c_hat))

    if boundary:
        return 1.0 if deviance <= NO_GAIN else 0.5 * (tail(df - 1) + tail(df)), "boundary"
    if full.sd and has_known_sd(reduced.fit):
        return full.sd.joint_tail(deviance / 2, df - 1), "exact"
    return tail(df), "f" if sd else "chisq"


def ratio_test(
    pair: NestedPair, request: ComparisonRequest | TermsRequest, seed: int, deadline: float, progress: Progress
) -> tuple[LikelihoodRatioTest, list[Notice]]:
    """A bootstrap is stopped at `deadline`, on the monotonic clock."""
    reduced, full, place, scale = pair.reduced.fit, pair.full.fit, pair.embedding.place, pair.full.c_hat
    name, df, deviance = pair.name, full.k - reduced.k, pair.deviance
    asking = (
        "name the pair in `tests`" if isinstance(request, ComparisonRequest) else 'give `test_method = "bootstrap"`'
    )
    p, method = p_value(pair.reduced, pair.full, deviance, boundary=place != "interior")
    notes = [_NOTES[place], f"The deviance is divided by c-hat, {scale:.4g}, for the p-value." if scale != 1 else None]
    if request.test_method == "bootstrap" or place == "singular" or (place == "corner" and p > _NEGLIGIBLE_P):
        method = "bootstrap"
        notes = [None if place == "edge" else notes[0]]
    elif place == "corner":
        notes.append("The mixture for one boundary is given, as it is far below what a bootstrap could resolve.")

    obstacle = used = failed = None
    if np.isnan(deviance):
        obstacle = "One of its models has no maximum likelihood to compare."
    elif method == "bootstrap" and scale != 1:
        obstacle = "It needs a bootstrap, and a quasi-likelihood cannot be simulated from. Model the overdispersion."
    elif method == "bootstrap":
        simulator = Simulator(reduced, request.replicates, seed)
        tally = bootstrap((reduced, full), pair.embedding, deviance, simulator, deadline, progress)
        if tally.done < min(_FEWEST_REPLICATES, request.replicates):
            obstacle = f"It needs a bootstrap, which would be slow. To run it in full, {asking}."
        else:
            p, used, failed = tally.p_value, tally.used, tally.done - tally.used
            if tally.done < request.replicates:
                notes.append(f"To save time it stopped at {tally.done:,} replicates. To run it in full, {asking}.")
    sd = pair.full.sd if method == "f" else None
    test = LikelihoodRatioTest(
        name=name,
        reduced=reduced.model.name,
        full=full.model.name,
        deviance=deviance,
        df=df,
        statistic=sd.f_statistic(deviance, df) if sd else deviance / scale,
        residual_df=sd.df if sd else None,
        p_value=None if obstacle else p,
        method=method,
        note=" ".join(filter(None, notes)) or None,
        replicates=used,
        failed=failed,
    )
    notices = [Notice(code="test_unavailable", message=f"`{name}` has no p-value. {obstacle}")] if obstacle else []
    if failed:
        message = f"In `{name}`, {failed:,} of {tally.done:,} replicates could not be refitted and are left out."
        notices.append(Notice(code="refits_failed", message=message))
    tested = {*full.model.names} - {*reduced.model.names}
    return test, notices + (small_sample_notices(name, deviance, df, full, tested) if method == "chisq" else [])


def deviance_between(reduced: float, full: float) -> float:
    """Twice the gain in log-likelihood. A loss within the solver's precision is a tie; a greater one is a failure."""
    return 2 * max(full - reduced, 0.0) if full - reduced > -IMPROVEMENT else np.nan


def _deciding_groups(full: Fit, names: Collection[str]) -> Grouping | None:
    """The smallest grouping whose groups are the replicates of some coefficient that is tested."""
    tested = np.array([name in names for name in full.model.pooled.names], bool)
    if not (full.model.mixed and full.model.random and tested.any()):
        return None
    terms = zip(full.model.random, compared_among_groups(full.model.mixed, full.theta), strict=True)
    deciding = [term.grouping for term, among in terms if np.any(among & tested)]
    return min(deciding, key=lambda each: each.count, default=None)


def small_sample_notices(name: str, deviance: float, df: int, full: Fit, tested: Collection[str]) -> list[Notice]:
    """Of a chi-square test. Where the scatter is estimated too, the measure is the F test of a normal linear model."""
    if not special.chdtrc(df, deviance) <= 0.1:
        return []
    n, has_scatter = full.model.likelihood.n, full.model.structure.enters.any(axis=1).sum() > 1
    residual_df, few = n - full.k + 1, f"{n} rows for {full.k} parameters"
    if groups := _deciding_groups(full, tested):
        n, residual_df, few = (
            groups.count,
            max(groups.count - df - 1, 1),
            f"{groups.count} groups of `{groups.name}`",
        )
    elif not has_scatter or n < full.k:
        return []
    guide = f_test_p(deviance, df, n, residual_df)
    if not is_too_lenient(df, n, residual_df) or guide < 0.001:
        return []
    message = (
        f"With {few}, the chi-square p-value of `{name}` is too small. As a guide, "
        f'an F test on as few would give {guide:.2g}. Give `test_method = "bootstrap"`.'
    )
    return [Notice(code="small_sample", message=message)]
