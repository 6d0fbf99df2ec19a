"""Tolerances: how far a correct answer from R can lie from the key, by optimiser error or Monte Carlo error."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from wilks_courses.conventions import InR
from wilks_courses.paths import Entry

LOGLIKS = ("loglik", "nll", "cutoff")
CRITERIA = ("aic", "aicc", "bic", "qaic", "qaicc")
OF_EMMEANS = ("means", "contrasts")
_LOGLIK_MARGIN = 0.02
"""`optim` at its defaults stops within about 0.001 of the maximum, and a poorly scaled run within 0.01."""
_DRAWS = 1000
"""The effective number of draws or replicates that a student's run is taken to have."""
_STANDARD_ERRORS = 4.0
_ERROR_PER_SD = {"mean": 1.0, "bias": 1.0, "median": 1.26, "sd": 1.0, "se": 1.0, "lower": 2.7, "upper": 2.7}
"""The Monte Carlo error of each summary, in units of sd / √draws. A 2.5% quantile of a normal has 2.67."""


@dataclass(frozen=True)
class ReferenceResults:
    result: dict[str, Any]
    in_r: InR
    other_methods: Callable[[], list[dict[str, Any]]]
    """The result by each other method that R's packages use, such as z in place of t, or REML."""
    reruns: Callable[[], list[dict[str, Any]]]
    """The result under other seeds; none if nothing in it is random."""


def optimiser_margin(entry: Entry) -> float:
    """The error that a loosely converged optimiser and a numerical Hessian can cause in this number."""
    field, size, row = entry.field, math.fabs(entry.value), entry.row
    if field in LOGLIKS:
        return _LOGLIK_MARGIN
    if field in (*CRITERIA, "deviance") or field.startswith("delta"):
        return 2 * _LOGLIK_MARGIN
    if field.startswith("weight") or field == "probability":
        return 0.02 * size * (1 - size) + 5e-4
    if field == "p_value":
        # A tail falls as exp(−z² / 2), so it magnifies an error in z. R prints anything under 2.2e-16 as that, or as 0.
        return size * min(max(0.02, -0.005 * math.log(size or 1.0)), 0.5) + 3e-16
    if field in ("se", "link_se", "r_glm_se", "vcov"):
        return 0.02 * size
    if field == "statistic":
        return 0.02 * max(size, 1.0)
    if field == "correlation":
        return 0.01
    if field.startswith("ratio") and row.get("se"):
        return float(size * min(0.05 * row["se"], 0.02))
    se = row.get("link_se" if field == "link_estimate" else "se") or (
        _has_limits(row) and (row["upper"] - row["lower"]) / 4
    )
    if se and (field in ("estimate", "link_estimate", "mean", "mode") or field.endswith(("lower", "upper"))):
        # A twentieth of a standard error is a log-likelihood 0.00125 short of its maximum.
        return float(min(0.05 * se, 0.02 * max(size, se)))
    return float(0.005 * size + 1e-9)


def monte_carlo_margin(entry: Entry, reference: ReferenceResults, elsewhere: Callable[[], list[float]]) -> float:
    """Four standard errors of the difference between two runs, by a formula if there is one or else by rerunning."""
    row, field = entry.row, entry.field.removeprefix("percentile_")
    if reference.result.get("seed") is None or field in (*LOGLIKS, *CRITERIA, "deviance"):
        return 0.0
    draws = row.get("ess_bulk") or row.get("replicates") or reference.result.get("replicates")
    if draws:
        error = _STANDARD_ERRORS * math.sqrt(1 / draws + 1 / _DRAWS)
        if field == "p_value":
            return float(error * math.sqrt(entry.value * (1 - entry.value)) + 1 / min(draws, _DRAWS))
        if field in _ERROR_PER_SD and (sd := row.get("sd") or row.get("se")):
            return float(error * sd * _ERROR_PER_SD[field])
    values = elsewhere()
    return _STANDARD_ERRORS * math.sqrt(2) * float(np.std([entry.value, *values], ddof=1)) if values else 0.0


def printed_decimals(entry: Entry) -> int | None:
    """The places to which `AICtab`, `dredge`, `anova` and emmeans print a number, however few digits that leaves."""
    if (field := entry.field) == "p_value" and entry.trail[0] in OF_EMMEANS:
        return 4
    if field.startswith("delta"):
        return 1
    return 2 if field.startswith("weight") else 3 if field in ("statistic", "deviance") else None


def _has_limits(row: dict[str, Any]) -> bool:
    return isinstance(row.get("lower"), float) and isinstance(row.get("upper"), float)
