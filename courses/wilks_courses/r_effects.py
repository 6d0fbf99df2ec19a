"""What car and emmeans give for a GLM, where they follow `glm` and not maximum likelihood."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import optimize

from wilks_courses.paths import Entry
from wilks_engine.analyses.means import run_means
from wilks_engine.inference.fit import Fit
from wilks_engine.inference.means.simultaneous import tukey
from wilks_engine.inference.r_conventions import as_in_r
from wilks_engine.inference.reference import Reference, t_p_values, wald_reference
from wilks_engine.table import Table, Tables
from wilks_schemas.base import Inference
from wilks_schemas.means import MeansRequest
from wilks_schemas.models import Parameter
from wilks_schemas.terms import TermsRequest


def with_dispersion_held(request: TermsRequest, fit: Fit) -> TermsRequest | None:
    """`car::Anova` and `drop1` hold theta, or a gamma's dispersion, at the whole model's estimate."""
    in_r = as_in_r(fit)
    if in_r.held is None or np.isnan(in_r.held).all() or not np.isnan(in_r.sigma):
        return None
    known = zip(fit.model.names, in_r.held.tolist(), strict=True)
    fixed = {name: Parameter(fixed=value) for name, value in known if np.isfinite(value)}
    model = request.model.model_copy(update={"parameters": request.model.parameters | fixed})
    return request.model_copy(update={"model": model})


def emmeans(request: MeansRequest, data: Table) -> dict[str, Any]:
    """The result with the covariance and the degrees of freedom of `glm` or `glm.nb`."""

    def as_glm(fit: Fit, inference: Inference) -> Reference:
        if not (in_r := as_in_r(fit)).covariance_root.any() or not np.isnan(in_r.sigma):
            return wald_reference(fit, inference)
        return Reference(replace(fit, covariance_root=in_r.covariance_root), df=in_r.df)

    with np.errstate(all="ignore"):
        return run_means(request, Tables({"data": data}, lambda _, name: name), lambda _: None, as_glm).model_dump()


def by_dunnettx(row: dict[str, Any], entry: Entry, level: float) -> dict[str, float]:
    """A contrast with a control by emmeans' default, which mixes Tukey's method and Šidák's to come near Dunnett's."""
    group = row["name"].partition(" | ")[2]
    count = sum(other["name"].partition(" | ")[2] == group and bool(other["se"]) for other in entry.siblings)
    if count < 2 or not row["se"]:
        return {}
    df, family = np.array([row["df"] or np.inf]), tukey((1 + np.sqrt(1 + 8 * count)) / 2)

    def tail(t: float) -> float:
        sidak = -np.expm1(count * np.log1p(-t_p_values(np.array([t]), df)))
        return float(((count - 1) * family.p_values(np.array([t]), df) + sidak)[0] / count)

    reach = row["se"] * optimize.brentq(lambda t: tail(t) - (1 - level), 1e-3, 1e9)
    ends = {"lower": row["estimate"] - reach, "upper": row["estimate"] + reach}
    return {"p_value": tail(row["statistic"] or 1e-9), **ends} | {
        f"ratio_{end}": np.exp(at) for end, at in ends.items()
    }
