"""Likelihood ratio tests, each with the reference distribution that its pair of models calls for."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from wilks_engine.comparison.nesting import Embedding
from wilks_engine.distributions.real import LogNormal
from wilks_engine.fitting.diagnosis import Fit
from wilks_engine.progress import Progress
from wilks_engine.uncertainty.resampling import SEARCH_STARTS, Simulator, refit, usual_starts
from wilks_schemas.base import Notice
from wilks_schemas.comparisons import ComparisonRequest, LikelihoodRatioTest, TestMethod

_NEGLIGIBLE_P = 1e-6
_MOST_UNASKED_WORK = 20_000_000
"""Rows × replicates × starts, above which a bootstrap must be asked for."""
_NO_GAIN = 1e-6
_TOO_LENIENT = 0.075
"""The true size at which a 5% test earns a warning."""
_NOTES = {
    "interior": None,
    "edge": "The reduced model lies on a boundary of the full one, so the reference is an equal mixture of "
    "chi-squares with df − 1 and df degrees of freedom.",
    "corner": "The reduced model lies on several boundaries of the full one, where no simple mixture is exact.",
    "singular": "Some parameters of the full model have no meaning, or no slope, under the reduced one, so the "
    "deviance is not chi-square.",
}


@dataclass(frozen=True)
class NestedPair:
    reduced: Fit
    full: Fit
    embedding: Embedding
    deviance: float


def chi_square_p(deviance: float, df: int) -> float:
    """R's `pchisq(deviance, df, lower.tail = FALSE)`."""
    return float(special.chdtrc(df, deviance)) if df else float(deviance <= _NO_GAIN)


def boundary_p(deviance: float, df: int) -> float:
    """½ χ²(df − 1) + ½ χ²(df): exact with one parameter on a boundary, and an upper limit with several."""
    return 1.0 if deviance <= _NO_GAIN else 0.5 * (chi_square_p(deviance, df - 1) + chi_square_p(deviance, df))


def deviance_scale(criterion: str, c_hat: float | None) -> float:
    """What a deviance is divided by before it is tested."""
    return max(c_hat or 1.0, 1.0) if criterion.startswith("q") else 1.0


def ratio_test(
    pair: NestedPair, request: ComparisonRequest, scale: float, seed: int, progress: Progress
) -> tuple[LikelihoodRatioTest, list[Notice]]:
    reduced, full, place = pair.reduced, pair.full, pair.embedding.place
    name, df, deviance = f"{reduced.model.name} vs {full.model.name}", full.k - reduced.k, pair.deviance
    p = (chi_square_p if place == "interior" else boundary_p)(deviance / scale, df)
    method: TestMethod = "chisq" if place == "interior" else "boundary"
    notes = [_NOTES[place], f"The deviance is divided by c-hat, {scale:.4g}, for the p-value." if scale != 1 else None]
    if request.test_method == "bootstrap" or place == "singular" or (place == "corner" and p > _NEGLIGIBLE_P):
        method = "bootstrap"
        notes = [None if place == "edge" else notes[0]]
    elif place == "corner":
        notes.append("The mixture for one boundary is given, as it is far below what a bootstrap could resolve.")
    obstacle = _obstacle(pair, request, method, scale)
    used = failed = None
    if obstacle:
        p = np.nan
    elif method == "bootstrap":
        p, used = _bootstrap_p(pair, request.replicates, seed, progress)
        failed = request.replicates - used
    test = LikelihoodRatioTest(
        name=name,
        reduced=reduced.model.name,
        full=full.model.name,
        deviance=deviance,
        df=df,
        p_value=p,
        method=method,
        note=" ".join(filter(None, notes)) or None,
        replicates=used,
        failed=failed,
    )
    notices = [Notice(code="test_unavailable", message=f"`{name}` has no p-value. {obstacle}")] if obstacle else []
    if failed:
        message = (
            f"In `{name}`, {failed:,} of {request.replicates:,} replicates could not be refitted and are left out."
        )
        notices.append(Notice(code="refits_failed", message=message))
    return test, notices + _small_sample_notices(test, full)


def _small_sample_notices(test: LikelihoodRatioTest, full: Fit) -> list[Notice]:
    """Where the scatter is estimated too, the measure is the F test, which is exact for a normal linear model."""
    n, has_scatter = full.model.likelihood.n, len(full.model.likelihood.predictor.tape.cores) > 1
    if test.method != "chisq" or not has_scatter or n < full.k or test.p_value is None or test.p_value > 0.1:
        return []
    residual_df = n - full.k + 1

    assert test.deviance is not None

    def f_test_p(deviance: float) -> float:
        return float(special.fdtrc(test.df, residual_df, np.expm1(deviance / n) * residual_df / test.df))

    if f_test_p(special.chdtri(test.df, 0.05)) < _TOO_LENIENT or f_test_p(test.deviance) < 0.001:
        return []
    message = (
        f"With {n} rows for {full.k} parameters, the chi-square p-value of `{test.name}` is too small. For a normal "
        f'linear model the exact one would be {f_test_p(test.deviance):.2g}. Ask for "test_method": "bootstrap".'
    )
    return [Notice(code="small_sample", message=message)]


def _obstacle(pair: NestedPair, request: ComparisonRequest, method: TestMethod, scale: float) -> str | None:
    if np.isnan(pair.deviance):
        return "One of its models has no maximum likelihood to compare."
    if method != "bootstrap":
        return None
    if scale != 1:
        return "It needs a bootstrap, and a quasi-likelihood cannot be simulated from. Model the overdispersion."
    model = pair.full.model
    work = model.likelihood.n * request.replicates * (1 if model.structure.generalised_linear else SEARCH_STARTS)
    unasked = request.test_method == "auto" and request.tests is None
    if unasked and (work > _MOST_UNASKED_WORK or model.structure.kinked.any()):
        return "It needs a bootstrap, which would be slow. To run it, name the pair in `tests`."
    return None


def _bootstrap_p(pair: NestedPair, replicates: int, seed: int, progress: Progress) -> tuple[float, int]:
    """(1 + replicates with a deviance at least as large) / (1 + replicates), simulating from the reduced model."""
    reduced, full = pair.reduced, pair.full
    logged = [isinstance(fit.model.distribution, LogNormal) for fit in (reduced, full)]
    starts = usual_starts(full) + (
        [pair.embedding.theta]
        if pair.embedding.place == "interior" and not full.model.structure.generalised_linear
        else []
    )
    search = pair.embedding.place == "singular" or bool(full.others)
    as_large = used = done = 0
    simulator = Simulator(reduced, replicates, seed)
    for observed in map(simulator.draw, range(len(simulator.sizes))):
        small = refit(reduced.model, observed, usual_starts(reduced), search=bool(reduced.others))
        shift = 0.0
        if logged[0] != logged[1]:
            # One is lognormal and the other is normal on the log of the response.
            logs = np.log(observed.y) if logged[0] else observed.y
            exact = logs if observed.censoring is None else logs * (observed.censoring == 0)
            shift = exact.sum(axis=1) * (-1 if logged[0] else 1)
            observed = replace(observed, y=logs if logged[0] else np.exp(logs))
        large = refit(full.model, observed, starts, search=search)
        valid = small.succeeded & large.succeeded
        deviances = np.maximum(2 * (large.loglik + shift - small.loglik), 0.0)
        as_large += int(np.sum(valid & (deviances >= pair.deviance - _NO_GAIN)))
        used, done = used + int(valid.sum()), done + len(valid)
        progress(done / replicates)
    return (1 + as_large) / (1 + used) if used else np.nan, used
