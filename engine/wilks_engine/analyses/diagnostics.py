"""The analysis behind `/v1/diagnostics`."""

import numpy as np
from scipy import special

from wilks_engine.arrays import Array
from wilks_engine.distributions.base import Distribution
from wilks_engine.distributions.observed import Observed
from wilks_engine.inference.fit import require_maximum
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.notices import fit_notices
from wilks_engine.inference.overdispersion import holds_counts
from wilks_engine.inference.resampling import (
    Simulator,
    failure_notices,
    observation_places,
    refit,
    unrolled,
)
from wilks_engine.inference.residuals import listed_places, quantile_residuals
from wilks_engine.model.binding import bind_request
from wilks_engine.model.likelihood import Likelihood
from wilks_engine.multiplicity import holm
from wilks_engine.progress import Progress
from wilks_engine.seeds import stream
from wilks_engine.table import Tables
from wilks_schemas.base import Notice, WarningCode
from wilks_schemas.diagnostics import Check, CheckName, DiagnosticsRequest, DiagnosticsResult, Residual

_LARGE = 2_000
_FORCED_SD, _FORCED_GAP = 1e-5, 1e-3
"""Fitting can force a statistic to one value, as it does a normal model's dispersion. It then varies less than this."""
_TIE = 1e-6
"""A replicate this near the observed statistic equals it but for the solver's error."""
_LEVEL = 0.05 + 1e-12
"""A p-value is a ratio of counts, and one of exactly 0.05 must fail however it rounds."""
_STATISTICS: dict[CheckName, str] = {
    "dispersion": "mean squared Pearson residual",
    "zeros": "zeros, less the number that the fit expects",
    "distribution": "Cramér–von Mises distance of the quantile residuals from normal",
    "trend": "share of their variance that a cubic in the rank of the fitted value explains",
    "spread": "correlation of their size with that rank",
}
_ONE_SIDED = ("distribution", "trend")
_TOO_NARROW = "The data vary more than the model allows, so its intervals are too narrow."
_TOO_WIDE = "The data vary less than the model says, so its intervals are too wide."
_FINDINGS: dict[tuple[CheckName, bool], tuple[WarningCode, str]] = {
    ("dispersion", True): ("overdispersion", _TOO_NARROW),
    ("dispersion", False): ("underdispersion", _TOO_WIDE),
    ("zeros", True): ("excess_zeros", "There are more zeros than the model allows. Try a zero-inflated or wider one."),
    ("zeros", False): ("poor_fit", "There are fewer zeros than the model says. Check whether zeros were recorded."),
    ("distribution", True): ("poor_fit", "The residuals do not have the shape that this distribution gives."),
    ("trend", True): ("poor_fit", "The residuals follow the fitted values, so the mean has the wrong form."),
    ("spread", True): ("poor_fit", "The spread grows with the mean faster than the model says."),
    ("spread", False): ("poor_fit", "The spread grows with the mean more slowly than the model says."),
}


def run_diagnostics(request: DiagnosticsRequest, tables: Tables, progress: Progress) -> DiagnosticsResult:
    """Checks a model's fit by a parametric bootstrap of five statistics, with Holm's correction among them.

    Each simulated dataset is refitted, so the checks allow for the parameters having been estimated. A one-sided
    p-value is (1 + the replicates as extreme) / (1 + the replicates).
    """
    (model,), notices = bind_request(request, tables["data"])
    fit, seed = require_maximum(maximise(model)), tables.seed(request.seed)
    model = fit.model
    likelihood, distribution = unrolled(model.likelihood), model.distribution
    replicates = request.replicates or (999 if likelihood.n <= _LARGE else 199)
    residuals, fitted, observed = _measure(distribution, likelihood, fit.theta[None], stream(seed, 2))
    simulator = Simulator(fit, replicates, seed)

    def work(part: int) -> dict[str, Array]:
        simulated = simulator.draw(part)
        refits = refit(fit, simulated, search=False)
        measured = _measure(distribution, likelihood.with_response(simulated), refits.theta, stream(seed, 3, part))
        return {name: values[refits.succeeded] for name, values in measured[2].items()}

    parts = tables.share(work, len(simulator.sizes), progress)
    checks = _checks(observed, {name: np.concatenate([part[name] for part in parts]) for name in observed})
    used = sum(len(part["distribution"]) for part in parts)
    for check in checks:
        if not check.passed:
            code, finding = _FINDINGS[check.name, (check.observed or 0.0) > (check.expected or 0.0)]
            message = f"{finding} (The {check.name} check has p = {check.p_value:.2g}.)"
            notices.append(Notice(code=code, message=message))
    rows = model.rows[observation_places(model.likelihood)]
    shown = listed_places(len(rows))
    listed = (values[shown].tolist() for values in (rows + 1, likelihood.observed.y, fitted[0], residuals[0]))
    return DiagnosticsResult(
        name=model.name,
        n=likelihood.n,
        passed=all(check.passed for check in checks),
        checks=checks,
        replicates=used,
        failed=replicates - used,
        seed=seed,
        residuals=[Residual(row=a, observed=b, fitted=c, residual=d) for a, b, c, d in zip(*listed, strict=True)],
        warnings=notices + fit_notices(fit) + failure_notices(replicates - used, replicates),
    )


def _measure(
    distribution: Distribution, likelihood: Likelihood, theta: Array, rng: np.random.Generator
) -> tuple[Array, Array, dict[CheckName, Array]]:
    """For each member the residuals, the fitted means, and every statistic that makes sense for the model."""
    observed, args = likelihood.observed, likelihood.arguments(theta)
    residuals, n = quantile_residuals(distribution, observed, args, rng), likelihood.rows
    fitted = np.broadcast_to(distribution.mean(args, observed.trials), residuals.shape)
    found: dict[CheckName, Array] = {}
    counts = holds_counts(distribution, observed)
    if observed.censoring is None and (counts or not distribution.discrete):
        variance = distribution.variance(args, observed.trials)
        found["dispersion"] = np.where(variance > 0, (observed.y - fitted) ** 2 / variance, 0.0).mean(axis=1)
        if counts or distribution.has_atom:
            chance = np.exp(distribution.log_density(Observed(np.zeros(n), observed.trials), args))
            found["zeros"] = ((observed.y == 0) - chance).sum(axis=1)
    even = (np.arange(n) + 0.5) / n
    found["distribution"] = 1 / (12 * n) + ((np.sort(special.ndtr(residuals)) - even) ** 2).sum(axis=1)
    # Ties are broken at random, since the order of the rows may follow the response.
    shuffled = rng.permutation(n)
    location = args[0] if distribution.has_location else fitted
    order = shuffled[_ranks(location[:, shuffled])]
    ordered = np.take_along_axis(residuals, order, axis=1)
    shapes = np.linalg.qr(np.vander(even - 0.5, 4, increasing=True))[0][:, 1:]
    varies = np.where((np.ptp(location, axis=1) > 0) & (n > 4), 1.0, np.nan)
    found["trend"] = varies * ((ordered @ shapes) ** 2).sum(axis=1) / (n * ordered.var(axis=1))
    sizes = np.abs(ordered)
    found["spread"] = varies * (sizes @ (even - 0.5)) / (n * sizes.std(axis=1) * even.std())
    return residuals, fitted, found


def _ranks(values: Array) -> Array:
    """The order that sorts each row, with ties left as they stand. NumPy sorts faster where there are none."""
    tied = len(np.unique(values[0])) < values.shape[1]
    return np.argsort(values, kind="stable" if tied else None)


def _checks(observed: dict[CheckName, Array], simulated: dict[CheckName, Array]) -> list[Check]:
    rows = []
    for name, (value,) in observed.items():
        draws = simulated[name][np.isfinite(simulated[name])]
        if (
            np.isfinite(value)
            and len(draws) > 1
            and (draws.std() > _FORCED_SD or abs(value - draws.mean()) > _FORCED_GAP)
        ):
            above, below = ((1 + np.sum(way * (draws - value) >= -_TIE)) / (1 + len(draws)) for way in (1, -1))
            p = above if name in _ONE_SIDED else min(2 * above, 2 * below, 1.0)
            rows.append((name, value, np.quantile(draws, [0.5, 0.025, 0.975]), p))
    corrected = holm([row[-1] for row in rows])
    return [
        Check(
            name=name,
            statistic=_STATISTICS[name],
            observed=value,
            expected=middle,
            lower=lower,
            upper=upper,
            p_value=p,
            p_adjusted=adjusted,
            passed=bool(adjusted > _LEVEL),
        )
        for (name, value, (middle, lower, upper), p), adjusted in zip(rows, corrected, strict=True)
    ]
