"""The numbers that common mistakes give."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wilks_courses.margins import CRITERIA, LOGLIKS, ReferenceResults
from wilks_courses.paths import Entry
from wilks_engine.inference.reference import t_p_values

_RIVALS = 12
_COUNTERPARTS = {
    "lower": ("wald_lower", "wald_for_profile"),
    "upper": ("wald_upper", "wald_for_profile"),
    "wald_lower": ("lower", "profile_for_wald"),
    "wald_upper": ("upper", "profile_for_wald"),
    "lambda_min": ("lambda_1se", "other_lambda"),
    "lambda_1se": ("lambda_min", "other_lambda"),
    "at_min": ("at_1se", "other_lambda"),
    "at_1se": ("at_min", "other_lambda"),
}


def slips_of(entry: Entry, reference: ReferenceResults) -> Iterator[tuple[float, str]]:
    value, field, row = entry.value, entry.field, entry.row
    if field in _COUNTERPARTS and isinstance(other := row.get(_COUNTERPARTS[field][0]), float):
        counterpart, slip = _COUNTERPARTS[field]
        there = replace(entry, value=other, field=counterpart, trail=(*entry.trail[:-1], counterpart))
        yield from ((at, slip) for at in (other, *reference.in_r.values(there)))
    if field in (*LOGLIKS, "deviance") or field.startswith("elpd"):
        yield -value, "sign"
    if field in LOGLIKS:
        yield from ((factor * value, "factor_two") for factor in (2, -2))
    if field in (*CRITERIA, "deviance", "looic", "waic", "dic") or field.startswith("delta_"):
        yield value / 2, "factor_two"
    if field in ("k", "df"):
        yield from ((value + step, "miscounted_k") for step in (-1, 1))
    if field in CRITERIA:
        yield from _criterion_slips(entry, reference.result.get("n"))
    if (jacobian := row.get("log_jacobian")) and field in ("loglik", "aic", "aicc", "bic"):
        yield value + jacobian * (-1 if field == "loglik" else 2), "jacobian"
    if field == "p_value" and row.get("method") == "boundary" and row.get("df") == 1:
        yield 2 * value, "boundary"
    if field == "p_value" and entry.trail[0] == "contrasts" and row.get("statistic") is not None:
        yield float(t_p_values(np.array(row["statistic"]), row["df"] or np.inf)), "unadjusted"
    if field == "estimate" and row.get("link_estimate") is not None:
        yield row["link_estimate"], "scale"
    if field in ("se", "sd"):
        yield value * value, "variance"
    if field in ("estimate", "lambda_min", "lambda_1se"):
        yield from [(math.log(value), "scale")] if value > 0 else []
        yield from [(math.exp(value), "scale")] if 0.1 < abs(value) < 30 else []
    if field in (*LOGLIKS, *CRITERIA, "estimate"):
        others = [other.get(field) for other in entry.siblings if isinstance(other, dict) and other is not row]
        nearest = sorted((at for at in others if isinstance(at, float)), key=lambda at: abs(at - value))
        yield from ((at, "other_row") for at in nearest[:_RIVALS])


def _criterion_slips(entry: Entry, n: int | None) -> Iterator[tuple[float, str]]:
    value, field, row = entry.value, entry.field, entry.row
    yield from ((row[other], "other_criterion") for other in CRITERIA if other != field and row.get(other))
    loglik, k = row.get("loglik"), row.get("k")
    if loglik is None or k is None or n is None:
        return
    if not field.startswith("q"):
        yield value + loglik, "factor_two"
        yield value + 4 * loglik, "sign"

    def penalty(count: int) -> float:
        if field == "bic":
            return count * math.log(n)
        return 2 * count + (2 * count * (count + 1) / (n - count - 1) if field.endswith("cc") else 0)

    k += field.startswith("q")
    for wrong in (k - 2, k - 1, k + 1):
        if wrong >= 0 and max(k, wrong) < n - 1:
            yield value - penalty(k) + penalty(wrong), "miscounted_k"
