"""How far honest work in R can land from the key, and R's own numbers where its conventions differ."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from wilks_engine.grading.paths import Spot, name_of

LOGLIKS = ("loglik", "nll", "cutoff")
CRITERIA = ("aic", "aicc", "bic", "qaic", "qaicc")
_LOGLIK_MARGIN = 0.02
"""`optim` at its defaults stops within about 0.001 of the maximum, and a poorly scaled run within 0.01."""
_DRAWS = 1000
"""The effective number of draws or replicates that a student's run is taken to have."""
_SPREADS = 4.0
_ERROR_PER_SD = {"mean": 1.0, "bias": 1.0, "median": 1.26, "sd": 1.0, "se": 1.0, "lower": 2.7, "upper": 2.7}
"""The Monte Carlo error of each summary, in units of sd / √draws. A 2.5% quantile of a normal has 2.67."""


@dataclass(frozen=True)
class Evidence:
    result: dict[str, Any]
    fit: Callable[[str | None], dict[str, Any] | None]
    """The maximum likelihood fit of the model of that name, or of the request's only model."""
    reruns: Callable[[], list[dict[str, Any]]]
    """The result under other seeds; none if nothing in it is random."""


def optimiser_margin(spot: Spot) -> float:
    """What a loosely converged optimiser and a numerical Hessian can do to a number."""
    field, size, row = spot.field, math.fabs(spot.value), spot.row
    if field in LOGLIKS:
        return _LOGLIK_MARGIN
    if field in (*CRITERIA, "deviance") or field.startswith("delta"):
        return 2 * _LOGLIK_MARGIN
    if field.startswith("weight") or field == "probability":
        return 0.02 * size * (1 - size) + 5e-4
    if field == "p_value":
        return 0.02 * size + 3e-16  # R prints anything smaller as 2.2e-16.
    if field in ("se", "r_glm_se", "vcov"):
        return 0.02 * size
    if field == "correlation":
        return 0.01
    se = row.get("se") or (_has_limits(row) and (row["upper"] - row["lower"]) / 4)
    if se and (field in ("estimate", "mean", "mode") or field.endswith(("lower", "upper"))):
        # A twentieth of a standard error is a log-likelihood 0.00125 short of its maximum.
        return float(min(0.05 * se, 0.02 * max(size, se)))
    return float(0.005 * size + 1e-9)


def monte_carlo_margin(spot: Spot, evidence: Evidence, elsewhere: Callable[[], list[float]]) -> float:
    """Four standard errors of the difference between two runs, by a formula if there is one or else by rerunning."""
    row, field = spot.row, spot.field.removeprefix("percentile_")
    if evidence.result.get("seed") is None or field in (*LOGLIKS, *CRITERIA, "deviance"):
        return 0.0
    draws = row.get("ess_bulk") or row.get("replicates") or evidence.result.get("replicates")
    if draws:
        error = _SPREADS * math.sqrt(1 / draws + 1 / _DRAWS)
        if field == "p_value":
            return float(error * math.sqrt(spot.value * (1 - spot.value)) + 1 / min(draws, _DRAWS))
        if field in _ERROR_PER_SD and (sd := row.get("sd") or row.get("se")):
            return float(error * sd * _ERROR_PER_SD[field])
    values = elsewhere()
    return _SPREADS * math.sqrt(2) * float(np.std([spot.value, *values], ddof=1)) if values else 0.0


def in_r(spot: Spot, evidence: Evidence) -> list[float]:
    """What `lm`, `glm` and MuMIn print in place of the maximum likelihood number."""
    field, name = spot.field, name_of(spot.row)
    if field in ("loglik", "aic", "aicc", "bic"):
        return [spot.value + _gamma_shift(evidence, spot.row) * (-0.5 if field == "loglik" else 1)]
    if field in ("delta", "delta_aic", "delta_aicc", "delta_bic") and spot.siblings:
        best = min((row for row in spot.siblings if row.get(field) is not None), key=lambda row: row[field])
        return [spot.value + _gamma_shift(evidence, spot.row) - _gamma_shift(evidence, best)]
    if field == "se" and spot.row.get("r_adjusted_se"):
        return [spot.row["r_adjusted_se"]]
    if "estimate" not in spot.row or (fit := evidence.fit(spot.model)) is None:
        return []
    row = next((row for row in fit["coefficients"] if row["name"] == name), None)
    # An averaged or penalised estimate, a bootstrap's limit and a region's extent are not those of the plain fit.
    if row is None or not all(_agree(spot.row.get(own), row[own]) for own in ("estimate", "se")):
        return []
    if (field, name) == ("estimate", "sigma") and fit["r_lm_sigma"]:
        return [fit["r_lm_sigma"]]
    if not row["r_glm_se"] or field not in ("se", "wald_lower", "wald_upper", "lower", "upper"):
        return []
    if field == "se":
        return [row["r_glm_se"]]
    tail = 0.5 + evidence.result.get("level", 0.95) / 2
    quantiles = [special.ndtri(tail)] if field.startswith("wald") or fit["r_lm_sigma"] else []
    if fit["r_lm_sigma"]:
        quantiles.append(special.stdtrit(fit["n"] - fit["k"] + 1, tail))
    limits = [float(row["estimate"] + (-q if field.endswith("lower") else q) * row["r_glm_se"]) for q in quantiles]
    if fit["r_glm_aic"] and not field.startswith("wald") and row["se"]:
        # `confint` profiles a gamma GLM with Pearson's dispersion, which stretches the interval as it does the error.
        limits.append(row["estimate"] + (spot.value - row["estimate"]) * row["r_glm_se"] / row["se"])
    return limits


def _gamma_shift(evidence: Evidence, row: dict[str, Any]) -> float:
    fit = evidence.fit(name_of(row))
    if not (fit and fit["r_glm_aic"] and _agree(row.get("loglik"), fit["loglik"])):
        return 0.0
    return float(fit["r_glm_aic"] - fit["aic"])


def _agree(first: float | None, second: float | None) -> bool:
    return first is not None and second is not None and math.isclose(first, second, rel_tol=1e-5, abs_tol=1e-9)


def _has_limits(row: dict[str, Any]) -> bool:
    return isinstance(row.get("lower"), float) and isinstance(row.get("upper"), float)
