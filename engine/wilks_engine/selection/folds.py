"""Assigns a likelihood's observations to the folds of a cross-validation."""

from dataclasses import dataclass, replace

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.formula.conversions import as_factor
from wilks_engine.formula.tree import Name, Tree
from wilks_engine.model.binding import BoundModel
from wilks_engine.phrases import counted
from wilks_engine.seeds import stream
from wilks_schemas import limits
from wilks_schemas.folds import Folding
from wilks_schemas.problems import Refusal, within


@dataclass(frozen=True)
class Folds:
    """A partition of the units. `of_unit` gives each one's fold as a position in `names`, and `groups` its cluster."""

    of_unit: Array
    names: list[str]
    groups: Array | None = None
    seed: int | None = None
    """Null if nothing was drawn."""


def assign_folds(request: Folding, model: BoundModel, places: Array, seed: int) -> Folds:
    """The folds that a request lists, names a column of, or asks to have drawn from `seed`.

    `places` are positions among the likelihood's rows, with one repeated for each observation that it stands for.
    """
    rows, spec = model.rows[places], request.folds
    groups = held_together(model, request.groups, places)
    if not isinstance(spec, int) and (request.stratify or (request.groups and spec != "loo")):
        detail = "`stratify` and `groups` shape folds that are drawn, but these are given."
        raise Refusal("invalid_request", detail, "Give a number of folds.", field="folds")
    if isinstance(spec, int):
        clusters = groups[0] if groups else np.arange(len(places))
        count = int(clusters.max()) + 1
        if spec > count and "folds" in request.model_fields_set:
            detail = f"There are only {counted(count, 'group' if groups else 'row')} to make {spec} folds of."
            raise Refusal("invalid_request", detail, 'Ask for fewer, or for "loo".', field="folds")
        of_unit = draw_folds(clusters, _strata(request, model, places), min(spec, count), stream(seed, 0))
        folds = Folds(of_unit, [str(at + 1) for at in range(of_unit.max() + 1)], groups and groups[0], seed)
    elif spec == "loo":
        folds = Folds(*groups, groups[0]) if groups else Folds(np.arange(len(rows)), [f"row {at + 1}" for at in rows])
    else:
        folds = Folds(
            *(labels_of(model, spec, rows, "folds") if isinstance(spec, str) else _listed(spec, model, places))
        )
        _check_whole_sites(model, folds.of_unit, "folds")
        folds = replace(folds, groups=groups and groups[0])
    if len(folds.names) < 2:
        raise Refusal("invalid_request", "All rows are in one fold.", "There must be two or more.", field="folds")
    if len(folds.names) > limits.FOLDS:
        detail = f"That makes {len(folds.names):,} folds; the limit is {limits.FOLDS:,}."
        raise Refusal("limit_exceeded", detail, "With so many rows, 10 folds give much the same.", field="folds")
    return folds


def held_together(model: BoundModel, column: str | None, places: Array) -> tuple[Array, list[str]] | None:
    """As `labels_of` the groups that are left out whole: those of a column, or else any sites."""
    if column is not None:
        groups = labels_of(model, column, model.rows[places], "groups")
        _check_whole_sites(model, groups[0], "groups")
        return groups
    site = model.spec.statement.site
    return labels_of(model, site, model.rows[places], "groups") if site else None


def _check_whole_sites(model: BoundModel, parts: Array, field: str) -> None:
    if (sites := model.likelihood.observed.sites) and len(
        split := np.flatnonzero(parts != sites.first(parts)[sites.of_row])
    ):
        detail = f"A site is held out whole, but `{field}` parts one (first: row {model.rows[split[0]] + 1})."
        raise Refusal("invalid_request", detail, "Leave it out, or make it the same within each site.", field=field)


def draw_folds(groups: Array, strata: Array, count: int, rng: np.random.Generator) -> Array:
    """Each unit's fold, from 0 to `count` − 1, drawn so that a group stays together and each stratum is spread evenly.

    The groups are shuffled, sorted by their mean stratum, and taken `count` at a time, one for each fold. If they
    differ in size, the largest of each round goes to the smallest fold.

    Stored answer keys rest on the folds that a seed gives, so these must not change. scikit-learn's splitters give
    others, and refuse strata that are all smaller than `count`.
    """
    sizes = np.bincount(groups)
    order = rng.permutation(len(sizes))
    order = order[np.argsort((np.bincount(groups, strata) / sizes)[order], kind="stable")]
    of_group, totals = np.empty(len(sizes), int), np.zeros(count)
    of_group[order] = np.arange(len(sizes)) % count
    for batch in np.split(order, range(count, len(order), count)) if np.ptp(sizes) else ():
        largest, smallest = batch[np.argsort(-sizes[batch], kind="stable")], np.argsort(totals, kind="stable")
        of_group[largest] = smallest[: len(batch)]
        totals[of_group[batch]] += sizes[batch]
    return np.asarray(of_group[groups])


def _strata(request: Folding, model: BoundModel, places: Array) -> Array:
    y = model.likelihood.observed.y[places]
    if isinstance(request.stratify, str):
        return labels_of(model, request.stratify, model.rows[places], "stratify")[0]
    wanted = np.isin(y, (0, 1)).all() or model.spec.statement.levels if request.stratify is None else request.stratify
    return np.asarray(y if wanted else np.zeros(len(y)))


def labels_of(model: BoundModel, column: str | Tree, rows: Array, field: str) -> tuple[Array, list[str]]:
    """A column's level in each of these rows, counted among those that they hold; and the names of the levels."""
    with within(field):
        factor = as_factor(model.data.column(Name(column) if isinstance(column, str) else column, despite_doubt=True))
    codes = factor.values[rows]
    if len(gaps := np.unique(rows[np.isnan(codes)]) + 1):
        detail = f"`{column}` is missing in {counted(len(gaps), 'row')} (first: row {gaps[0]})."
        raise Refusal("invalid_values", detail, "Fill it in, or leave those rows out.", field=field, rows=gaps.tolist())
    present, of_unit = np.unique(codes.astype(int), return_inverse=True)
    return of_unit, [factor.levels[code] for code in present]


def _listed(ids: list[int | str], model: BoundModel, places: Array) -> tuple[Array, list[str]]:
    total = model.data.table.rows
    if len(ids) not in (total, len(model.rows)):
        detail = f"There are {len(ids):,} fold ids for {counted(total, 'row')}."
        raise Refusal("invalid_request", detail, "Give one for each row, or name a column.", field="folds")
    used = [str(ids[at]) for at in (model.rows[places] if len(ids) == total else places)]
    names = sorted(set(used), key=lambda name: (len(name), name))
    index = {name: at for at, name in enumerate(names)}
    return np.array([index[name] for name in used]), names
