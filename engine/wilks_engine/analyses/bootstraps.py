"""The analysis behind `/v1/bootstraps`."""

import numpy as np
from scipy import special

from wilks_engine.analyses.profiles import estimate_and_se
from wilks_engine.arrays import Array
from wilks_engine.inference.fit import require_maximum
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.notices import fit_notices
from wilks_engine.inference.overdispersion import dispersion, overdispersion_notices
from wilks_engine.inference.reference import Reference, inference_used, reference_of
from wilks_engine.inference.resampling import Simulator, failure_notices, refit, unrolled
from wilks_engine.model.binding import bind_request, integration_of
from wilks_engine.model.quantities import Quantity, read_quantities
from wilks_engine.phrases import quoted
from wilks_engine.progress import Progress
from wilks_engine.table import Tables
from wilks_schemas.base import Notice
from wilks_schemas.bootstraps import BootstrapInterval, BootstrapRequest, BootstrapResult
from wilks_schemas.profiles import LimitStatus


def run_bootstrap(request: BootstrapRequest, tables: Tables, progress: Progress) -> BootstrapResult:
    """Efron's parametric BCa intervals, with the acceleration from the skewness of the simulated scores.

    The replicates of a normal model are studentised first, which makes its intervals those of `lm`.
    """
    (model,), notices = bind_request(request, tables["data"])
    quantities = read_quantities(model, request.parameters, request.derived)
    fit, seed = require_maximum(maximise(model)), tables.seed(request.seed)
    model, reference = fit.model, reference_of(fit, request.inference)
    likelihood, simulator = unrolled(model.likelihood), Simulator(fit, request.replicates, seed)
    # Along these directions each quantity is hardest to estimate, and its score is the one whose skew matters.
    slopes = np.nan_to_num([quantity.gradient(fit.theta[None])[0] for quantity in quantities])
    directions = slopes @ fit.covariance_root @ fit.covariance_root.T * fit.regular

    def work(part: int) -> dict[str, Array]:
        observed, count = simulator.draw(part), simulator.sizes[part]
        refits = refit(fit, observed, search=bool(fit.others))
        at_fit = likelihood.with_response(observed).derivatives(np.tile(fit.theta, (count, 1)), np.zeros(count, bool))
        values = np.array([_values(quantity, refits.theta, refits.limits) for quantity in quantities])
        pivotal = _studentised(reference, quantities, refits.theta, values)[:, refits.succeeded]
        return {"values": values[:, refits.succeeded], "pivotal": pivotal, "scores": -directions @ at_fit.gradient.T}

    parts = tables.share(work, len(simulator.sizes), progress)
    draws, pivotal, scores = (np.hstack([part[name] for part in parts]) for name in ("values", "pivotal", "scores"))
    rows = [_interval(reference, *each, request.level) for each in zip(quantities, draws, pivotal, scores, strict=True)]
    failed = request.replicates - draws.shape[1]
    notices += fit_notices(fit) + overdispersion_notices(fit, dispersion(fit))
    if names := [row.name for row in rows if "failed" in (row.lower_status, row.upper_status)]:
        message = (
            f"There is no bootstrap interval for {quoted(names)}. Simulating from an estimate that is infinite, on a "
            "bound or undetermined says nothing of its error. Use /v1/profiles."
        )
        notices.append(Notice(code="profile_failed", message=message))
    return BootstrapResult(
        name=model.name,
        level=request.level,
        inference=inference_used([reference]),
        integration=integration_of(model),
        replicates=draws.shape[1],
        failed=failed,
        seed=seed,
        intervals=rows,
        warnings=notices + failure_notices(failed, request.replicates),
    )


def _values(quantity: Quantity, theta: Array, limits: Array) -> Array:
    """At the limit where it has one there; a ratio of two infinite estimates keeps the value that it tends to."""
    at_limit = quantity.value(limits)
    return np.where(np.isnan(at_limit), quantity.value(theta), at_limit)


def _studentised(reference: Reference, quantities: list[Quantity], theta: Array, values: Array) -> Array:
    """Each quantity's replicates as generalised pivots (Weerahandi, 1993), or as they are if the model is not normal.

    A replicate whose SD came out r times the estimate stands for a true SD of 1 / r times it, and so for errors in the
    mean that are 1 / r times as large.
    """
    if (sd := reference.sd) is None:
        return values
    fit, stretch = reference.fit, 1 / sd.ratios(theta)
    space = fit.model.likelihood.space
    steps = np.where(space.on_log_scale(fit.theta), fit.theta * np.log(theta / fit.theta), theta - fit.theta)
    pivots = space.moved(fit.theta, steps * stretch[:, None])
    pivots[:, sd.index] = sd.coefficient_at(stretch)
    pivotal = np.array([quantity.value(pivots) for quantity in quantities])
    return np.where(np.isfinite(values) & np.isfinite(pivotal), pivotal, values)


def _interval(
    reference: Reference, quantity: Quantity, draws: Array, pivotal: Array, scores: Array, level: float
) -> BootstrapInterval:
    fit, estimate, tails = reference.fit, estimate_and_se(reference, quantity)[0], np.array([1 - level, 1 + level]) / 2
    usable = all(fit.states[index] in ("estimated", "not_smooth") for index in quantity.used)
    draws, pivotal = (np.sort(values[~np.isnan(values)]) for values in (draws, pivotal))
    plain = corrected = np.full(2, np.nan)
    if usable and len(draws) > 1:
        tie = 1e-7 * abs(estimate)
        below = np.mean(draws < estimate - tie) + 0.5 * np.mean(np.abs(draws - estimate) <= tie)
        acceleration = np.nan_to_num(np.mean(scores**3) / np.mean(scores**2) ** 1.5 / 6)
        if reference.sd:
            # The mean's scores are exactly normal, so any lean in them is chance, and the draws share it.
            below, acceleration = below - np.mean(np.sign(-scores)) / 2, 0.0
        bias = special.ndtri(np.clip(below, 1 / len(draws), 1 - 1 / len(draws)))
        shifted = bias + special.ndtri(tails)
        plain = _quantiles(draws, tails)
        adjusted = special.ndtr(bias + shifted / np.maximum(1 - acceleration * shifted, 1e-9))
        # The pivots have already allowed for the bias and skew of the SD.
        corrected = _quantiles(pivotal, tails if reference.sd and reference.sd.index in quantity.used else adjusted)
    space, index = fit.model.likelihood.space, quantity.index
    bounds = () if index is None else (space.lower[index], space.upper[index])
    statuses: list[LimitStatus] = [
        "failed" if np.isnan(end) else "unbounded" if np.isinf(end) else "at_bound" if end in bounds else "found"
        for end in corrected
    ]
    return BootstrapInterval(
        name=quantity.name,
        estimate=estimate,
        lower=corrected[0],
        upper=corrected[1],
        lower_status=statuses[0],
        upper_status=statuses[1],
        se=draws.std(ddof=1) if usable and len(draws) > 1 else None,
        bias=draws.mean() - estimate if usable and len(draws) > 1 else None,
        percentile_lower=plain[0],
        percentile_upper=plain[1],
        infinite=int(np.isinf(draws).sum()),
    )


def _quantiles(ordered: Array, chances: Array) -> Array:
    """The (R + 1) p-th values, as in R's `boot`, rounded outward so that an infinite neighbour is not averaged in."""
    places = (len(ordered) + 1) * chances - 1
    return np.asarray(
        ordered[np.clip([np.floor(places[0] + 1e-9), np.ceil(places[1] - 1e-9)], 0, len(ordered) - 1).astype(int)]
    )
