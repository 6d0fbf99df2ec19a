"""Checks that models describe the same observations, and puts transformed responses on one scale."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.observed import EXACT, INTERVAL
from wilks_engine.formula.tree import names_in, spell
from wilks_engine.linear_algebra import null_space, qr_factor
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.likelihood import row_wise
from wilks_engine.model.response import response_parts
from wilks_engine.model.response_slope import response_slope
from wilks_engine.phrases import listed
from wilks_engine.tolerances import NO_CHANGE
from wilks_schemas.base import Notice
from wilks_schemas.problems import Refusal


def log_jacobians(models: list[BoundModel]) -> tuple[list[Array], list[Notice]]:
    """For each model and row, log |dy/dx|, which turns a density of y = g(x) into one of the column x.

    It is 0 throughout if the responses are all the same, so that values then match those of a single fit.
    """
    first = models[0]
    for model in models[1:]:
        if model.distribution.discrete != first.distribution.discrete:
            detail = "One gives probabilities of counts and the other a density, whose size depends on the units."
            raise _incomparable(first, model, detail, "Compare count models, and continuous ones, among themselves.")
        zeros = (model.likelihood.observed.y == 0) & (_censoring(model) == EXACT)
        if model.distribution.has_atom != first.distribution.has_atom and zeros.any():
            detail = "One gives the zeros a probability and the other a density, whose size depends on the units."
            raise _incomparable(first, model, detail, "Give both a mass at 0, as `hurdle` does.")
        if not _same(_sites(model), _sites(first), -1.0):
            detail = "They count different things as one observation, since only visits to one `site` go together."
            raise _incomparable(first, model, detail, "Give all the same `site`. For perfect detection, fix `p <- 1`.")
        if not _same(model.likelihood.units.frequencies, first.likelihood.units.frequencies, 1.0):
            raise _incomparable(first, model, "They count the rows differently.", "Give all the same `frequencies`.")
        if model.spec.reml != first.spec.reml:
            raise _incomparable(first, model, "Only one is fitted by REML.", "Give `reml` to all, or to none.")
        if model.spec.reml and not _same_mean(first, model):
            detail = "Restricted likelihoods with different fixed effects are likelihoods of different data."
            raise _incomparable(first, model, detail, "Leave `reml` out to compare fixed effects.")
        if _entries_differ(first, model):
            detail = "They differ in how long each row must have lasted to come under observation."
            raise _incomparable(first, model, detail, "Give all the same time of entry in `Surv`.")
        if _totals_differ(first, model):
            raise _incomparable(first, model, "Their `cbind`s count different trials.", "Give all the same response.")
    differing = [model for model in models if not np.allclose(_ends(model), _ends(first), 1e-14, 0)]
    if differing and any(_same(model.likelihood.observed.y, first.likelihood.observed.y, 0.0) for model in differing):
        raise _incomparable(first, differing[0], "They censor different rows.", "Give all the same censoring.")
    slopes = _slopes(models, differing[0]) if differing else [np.ones(len(first.rows))] * len(models)
    kinds = zip(map(_censoring, models), slopes, strict=True)
    sides = [np.where(kind == INTERVAL, kind, kind * np.sign(slope)) for kind, slope in kinds]
    for model, side in zip(models, sides, strict=True):
        if not np.array_equal(side, sides[0]):
            raise _incomparable(first, model, "They censor different rows.", "Give all the same censoring.")
    if not differing or first.distribution.discrete:
        return [np.zeros(len(first.rows))] * len(models), []
    exact = (sides[0] == EXACT) & ~np.asarray(first.distribution.is_mass(first.likelihood.observed.y))
    jacobians = [np.where(exact, np.log(np.abs(slope)), 0.0) for slope in slopes]
    changed = [
        f"`{model.name}` by {total(model, jacobian):+.6g}"
        for model, jacobian in zip(models, jacobians, strict=True)
        if jacobian.any()
    ]
    message = (
        f"The responses are different transforms of `{_columns_in(first)[0]}`. To put all on that column's scale, the "
        f"log Jacobian changed the log-likelihood of {listed(changed)}. R's `AIC` leaves this out."
    )
    return jacobians, [Notice(code="response_transformed", message=message)] if changed else []


def _entries_differ(*pair: BoundModel) -> bool:
    """A truncation that is written out is part of a model and may differ, but a time of entry is an observation."""
    if not any(model.spec.censoring and "entry" in model.spec.censoring.trees for model in pair):
        return False
    limits = [(model, dict(model.spec.statement.limits[::-1]).get("lower")) for model in pair]
    lower = [model.data.variable(tree).values[model.rows] for model, tree in limits if tree]
    return len(lower) < 2 or not np.allclose(lower[0], lower[1], 1e-14, 0)


def total(model: BoundModel, by_row: Array) -> float:
    """The sum over rows, each counted as often as it was seen."""
    weights = model.likelihood.units.frequencies
    return float(by_row.sum() if weights is None else by_row @ weights)


def _same(a: Array | None, b: Array | None, absent: float) -> bool:
    if a is None and b is None:
        return True
    left, right = absent if a is None else a, absent if b is None else b
    return bool(np.all(np.abs(left - right) <= 1e-14 * np.abs(left)))


def _same_mean(first: BoundModel, other: BoundModel) -> bool:
    """Whether two linear means have the same span, and the same volume, on which REML's constant depends."""
    parts = []
    for model in (first.pooled, other.pooled):
        of_mean, theta = model.structure.enters[0], np.ones((1, len(model.names)))
        jacobians = row_wise(model.likelihood, "REML").jacobians(theta, np.eye(theta.size)[None][..., of_mean])[1]
        parts.append(jacobians[0][0].T)
    size, both = parts[0].shape[1], qr_factor([np.hstack(parts)])
    volumes = [np.log(np.abs(qr_factor([own]).diagonal())).sum() for own in np.hsplit(both, [size])]
    return bool(null_space(both, len(first.rows)).rank == size == parts[1].shape[1] and np.ptp(volumes) < NO_CHANGE)


def _totals_differ(first: BoundModel, other: BoundModel) -> bool:
    """A `size` is part of a model and may differ, but the failures of `cbind` are observations."""
    paired = all(len(response_parts(model.spec)) == 2 for model in (first, other))
    return paired and not _same(first.likelihood.observed.trials, other.likelihood.observed.trials, 1.0)


def _censoring(model: BoundModel) -> Array:
    censoring = model.likelihood.observed.censoring
    return np.zeros(len(model.rows)) if censoring is None else censoring


def _sites(model: BoundModel) -> Array | None:
    """For each visit, the first to its site."""
    sites = model.likelihood.observed.sites
    return None if sites is None else sites.firsts[sites.of_row]


def _ends(model: BoundModel) -> Array:
    observed = model.likelihood.observed
    return np.array([observed.y] * 2 if observed.lower is None else [observed.lower, observed.upper])


def _columns_in(model: BoundModel) -> list[str]:
    censoring = model.spec.censoring
    trees = [model.spec.response, *([censoring.trees["upper"]] if censoring and "upper" in censoring.trees else [])]
    return [name for tree in trees for name in names_in(tree) if name in model.data.table.columns]


def _slopes(models: list[BoundModel], differing: BoundModel) -> list[Array]:
    columns = _columns_in(models[0])
    slopes = []
    for model in models:
        slope = response_slope(model, columns[0]) if len(columns) == 1 and _columns_in(model) == columns else None
        if slope is None:
            other = differing if model is models[0] or len(columns) != 1 else model
            detail = (
                f"Their responses, `{spell(models[0].spec.response)}` and `{spell(other.spec.response)}`, are not "
                "smooth one-to-one transforms of a single column over all its values."
            )
            raise _incomparable(models[0], other, detail, "Likelihoods compare only on the same response.")
        slopes.append(slope)
    return slopes


def _incomparable(first: BoundModel, other: BoundModel, why: str, hint: str) -> Refusal:
    detail = f"`{first.name}` and `{other.name}` cannot be compared. {why}"
    return Refusal("incomparable_models", detail, hint, field=other.field)
