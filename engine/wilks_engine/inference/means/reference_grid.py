"""emmeans' reference grid: rows of predictors, with the weight that each has in a marginal mean."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.formula.tree import names_in
from wilks_engine.inference.means.levels import has_levels
from wilks_engine.inference.means.scale import Scale
from wilks_engine.table import Column, Table
from wilks_schemas import limits
from wilks_schemas.problems import Refusal

_SLOPE_STEP = 1e-4
"""Of a central difference, as a share of the distance within which a tenth of the column's values lie."""


@dataclass(frozen=True)
class ReferenceGrid:
    """Each mean is the sum, over the rows of its cell, of weight × the row's value on the link's scale."""

    cells: Table
    """A row for each mean. The last column varies fastest."""
    rows: Table
    cell_of_row: Array
    weights: Array
    complete: Array
    """False for a cell that has none of the chosen levels of a nested factor."""
    nested: list[tuple[str, str]]
    """Each factor whose levels each occur at one level of another, with that other."""

    def along(self, name: str, fitted: Array, steps: float = 1.0) -> "ReferenceGrid":
        """With weights that give the slope along a column, by a difference over so many `steps`.

        Its `fitted` values show its scale near each row, which for areas or doses varies by orders of magnitude.
        """
        column, distinct = self.rows.columns[name], np.unique(fitted[np.isfinite(fitted)])
        distinct = distinct[:: 1 + len(distinct) // limits.POINTS]
        centres, places = np.unique(column.values, return_inverse=True)
        scales = [np.quantile(gaps[gaps > 0], 0.1) if (gaps := np.abs(distinct - x)).any() else 1.0 for x in centres]
        step = steps * _SLOPE_STEP * np.array(scales)[places]
        above, below = column.values + step, column.values - step
        twice = self.rows.take(np.tile(np.arange(self.rows.rows), 2))
        rows = Table(twice.columns | {name: replace(column, values=np.r_[above, below])}, twice.rows)
        weights = np.r_[self.weights, -self.weights] / np.tile(above - below, 2)
        return replace(self, rows=rows, cell_of_row=np.tile(self.cell_of_row, 2), weights=weights)


class _Rows(NamedTuple):
    places: dict[str, Array]
    """By column, each row's place among its levels."""
    cell: Array
    weights: Array


def column_sets(scale: Scale) -> list[set[str]]:
    """The columns of each term, and of each offset, that the quantity depends on."""
    terms = [layout.design.terms for layout in scale.predictand.layouts if layout.design]
    parts = [[own.variables[at] for at in term] for own in terms for term in own.terms]
    parts += [[offset] for own in terms for offset in own.offsets]
    return [{name for tree in trees for name in names_in(tree)} for trees in parts]


def reference_grid(scale: Scale, levels: dict[str, Column], focal: list[str]) -> ReferenceGrid:
    """A cell for each combination of the `focal` columns, in which the `levels` of each other column count equally.

    Where the quantity is a sum of terms, factors that share no term are averaged over one at a time, with the rest at
    their first levels. So the rows grow as the sum of their levels, and not as the product.
    """
    occurring = _nesting(scale, levels)
    cells = _crossed(_Rows({}, np.zeros(1, int), np.ones(1)), focal, levels, occurring, limits.POINTS)
    cells = _Rows(cells.places, np.arange(count := len(cells.cell)), np.ones(count))
    averaged = sorted(
        (n for n, own in levels.items() if n not in focal and len(own.values) > 1), key=lambda n: len(levels[n].values)
    )
    joined = [*column_sets(scale), *map(set, occurring)] if scale.linear else [set(averaged)]
    parts = [_crossed(cells, group, levels, occurring, limits.GRID_ROWS) for group in _connected(averaged, joined)]
    complete = np.all([np.isclose(np.bincount(p.cell, p.weights, count), 1) for p in (cells, *parts)], axis=0)
    parts += [cells._replace(weights=cells.weights * (1 - len(parts)))] * (len(parts) != 1)
    cell_of_row = np.concatenate([part.cell for part in parts])
    _check_size(len(cell_of_row), limits.GRID_ROWS)
    rows = {
        name: column.take(np.concatenate([part.places.get(name, 0 * part.cell) for part in parts]))
        for name, column in levels.items()
    }
    return ReferenceGrid(
        Table({name: levels[name].take(cells.places[name]) for name in focal}, count),
        Table(rows, len(cell_of_row)),
        cell_of_row,
        np.concatenate([part.weights for part in parts]),
        complete,
        list(occurring),
    )


def _nesting(scale: Scale, levels: dict[str, Column]) -> dict[tuple[str, str], Array]:
    """For each nested factor and the one that it lies in, which pairs of their levels occur."""
    model, found = scale.predictand.model, {}
    if not any(layout.aliased for layout in scale.predictand.layouts):
        return {}
    fitted = {name: model.data.table.columns[name].values[model.rows] for name in levels}
    seen = {name: np.unique(values, return_inverse=True) for name, values in fitted.items()}
    factors = [
        name for name, own in levels.items() if has_levels(model, name) and np.isin(own.values, seen[name][0]).all()
    ]
    for outer, inner in combinations(sorted(factors, key=lambda name: len(seen[name][0])), 2):
        (outers, _), (inners, codes) = seen[outer], seen[inner]
        parents = np.empty(len(inners))
        parents[codes] = fitted[outer]
        if len(inners) > len(outers) and np.array_equal(parents[codes], fitted[outer]):
            found[inner, outer] = parents[np.searchsorted(inners, levels[inner].values), None] == levels[outer].values
    return found


def _crossed(
    rows: _Rows, names: list[str], levels: dict[str, Column], occurring: dict[tuple[str, str], Array], most: int
) -> _Rows:
    """Each row is parted, with its weight, among the levels of each column in turn that can go with it."""
    for name in names:
        _check_size(len(rows.cell) * len(levels[name].values), 100 * most)
        allowed = np.ones((len(rows.cell), len(levels[name].values)), bool)
        for (inner, outer), pairs in occurring.items():
            if name == inner and outer in rows.places:
                allowed &= pairs.T[rows.places[outer]]
            elif name == outer and inner in rows.places:
                allowed &= pairs[rows.places[inner]]
        _check_size(int(allowed.sum()), most)
        source, level = np.nonzero(allowed)
        places = {other: own[source] for other, own in rows.places.items()} | {name: level}
        rows = _Rows(places, rows.cell[source], (rows.weights / allowed.sum(axis=1))[source])
    return rows


def _connected(names: list[str], sets: Iterable[set[str]]) -> list[list[str]]:
    """The names, in groups that no set joins to each other."""
    groups = [{name} for name in names]
    for joining in sets:
        merged = set[str]().union(*(group for group in groups if group & joining))
        groups = [group for group in groups if not group & joining] + [merged] * bool(merged)
    return [[name for name in names if name in group] for group in groups]


def _check_size(count: int, most: int) -> None:
    if count > most:
        detail = f"That needs over {limits.POINTS:,} means, or over {limits.GRID_ROWS:,} combinations of levels."
        raise Refusal("limit_exceeded", detail, "Choose fewer levels of some columns in `at`.", field="of")
