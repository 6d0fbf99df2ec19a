"""Builds design matrices from terms, as R's `model.matrix` does with treatment contrasts."""

import itertools
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.design_matrix import DesignMatrix
from wilks_engine.formula.conversions import as_factor
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.terms import Term, Terms
from wilks_engine.formula.tree import Tree, spell
from wilks_engine.phrases import counted, quoted
from wilks_engine.table import Column
from wilks_schemas import limits
from wilks_schemas.problems import Refusal

_LEAST_INDEXED = 8
"""A factor with fewer columns is faster to work with as those columns, which vector instructions can run through."""


@dataclass(frozen=True)
class Design:
    """The recipe for a design matrix, which gives the same columns for any rows."""

    terms: Terms
    levels: dict[int, tuple[str, ...]]
    """For each factor among the variables, the levels that the fitted rows hold."""
    dropped_levels: dict[int, tuple[str, ...]]
    columns: tuple[tuple[tuple[int, int], ...], ...]
    """Each column is a product, over (variable, which of its levels or columns)."""
    names: tuple[str, ...]

    @cached_property
    def meanings(self) -> tuple[frozenset[tuple[str, int | str]], ...]:
        """Each column's variables, with their levels. On the same rows, columns that mean the same are equal."""
        labels, levels = self.terms.labels, self.levels
        return tuple(
            frozenset([(labels[i], levels[i][which] if i in levels else which) for i, which in parts])
            for parts in self.columns
        )

    def matrix(self, data: Evaluator, rows: Array) -> DesignMatrix:
        """R's `model.matrix` on these rows."""
        variables = {index: self._values(index, data, rows) for index in frozenset().union(*self.terms.terms)}
        # Columns that differ only in the levels of their factors are never both nonzero in one row.
        groups: dict[tuple[tuple[int, int], ...], list[int]] = {}
        for at, parts in enumerate(self.columns):
            key = tuple((i, -1 if i in self.levels else which) for i, which in parts) if self.levels else parts
            groups.setdefault(key, []).append(at)
        indexed = {key: columns for key, columns in groups.items() if len(columns) >= _LEAST_INDEXED}
        dense = sorted(at for key, columns in groups.items() if key not in indexed for at in columns)
        values, codes = np.ones((len(dense) + len(indexed), len(rows))), np.empty((len(indexed), len(rows)), np.uint32)
        for entry, at in zip(values, dense, strict=False):
            for index, which in self.columns[at]:
                entry *= variables[index] == which if index in self.levels else variables[index][:, which]
        for entry, own, (key, columns) in zip(values[len(dense) :], codes, indexed.items(), strict=True):
            factors = [index for index, _ in key if index in self.levels]
            by_cell = np.full([len(self.levels[index]) for index in factors], -1)
            for at in columns:
                by_cell[tuple(which for index, which in self.columns[at] if index in self.levels)] = at
            found = by_cell[tuple(variables[index].astype(np.intp) for index in factors)]
            entry[:], own[:] = found >= 0, np.maximum(found, columns[0])
            for index, which in key:
                entry *= 1.0 if index in self.levels else variables[index][:, which]
        return DesignMatrix(len(self.columns), values, np.array(dense, np.intp), codes)

    def offset(self, data: Evaluator, rows: Array) -> Array | float:
        """The sum of the formula's offsets in each of these rows, or 0 if it has none."""
        return sum((finite_numbers(tree, data, rows) for tree in self.terms.offsets), 0.0)

    def _values(self, index: int, data: Evaluator, rows: Array) -> Array:
        tree = self.terms.variables[index]
        column = data.variable(tree)
        if index not in self.levels:
            values = (data.as_numbers(column, tree) if column.values.ndim == 1 else column.values)[rows]
            _check_finite(values, tree, rows)
            return values.reshape(len(rows), -1)
        factor = as_factor(column.take(rows))
        codes = factor.relabelled(factor.levels, self.levels[index]).values
        if len(unseen := np.flatnonzero(np.isnan(codes))):
            label = factor.levels[int(factor.values[unseen[0]])]
            raise Refusal(
                "unknown_level",
                f'`{spell(tree)}` is "{label}" in row {rows[unseen[0]] + 1}, a level that the fit never saw.',
                f"The fitted levels are {quoted(self.levels[index])}.",
                value=label,
                rows=(rows[unseen] + 1).tolist(),
                choices=self.levels[index][:30],
            )
        return codes


def plan_design(terms: Terms, data: Evaluator, rows: Array) -> Design:
    """Chooses the columns and their names as R's `model.matrix` does, from the levels that `rows` hold."""
    levels, dropped, suffixes = {}, {}, {}
    for index in sorted(frozenset().union(*terms.terms)):
        column = data.variable(terms.variables[index])
        if column.kind in ("text", "logical"):
            levels[index], dropped[index] = _levels_present(as_factor(column), rows, terms.variables[index])
            suffixes[index] = levels[index]
        else:
            width = column.values.shape[1] if column.values.ndim > 1 else 1
            suffixes[index] = tuple(str(power + 1) for power in range(width)) if width > 1 else ("",)

    columns: list[tuple[tuple[int, int], ...]] = [()] if terms.intercept else []
    has_constant = terms.intercept
    for position, term in enumerate(terms.terms):
        choices = []
        for index in sorted(term):
            # A factor loses its first level only where the rest of the term is already in the model.
            rest = term - {index}
            contrasted = index in levels and (not rest or any(rest <= other for other in terms.terms[:position]))
            if index in levels and not has_constant:
                contrasted, has_constant = False, True
            choices.append([(index, which) for which in range(contrasted, len(suffixes[index]))])
        _check_size(len(columns) + math.prod(map(len, choices)), len(rows), terms, term)
        columns += [parts[::-1] for parts in itertools.product(*reversed(choices))]
    labels = terms.labels
    names = [":".join(labels[i] + suffixes[i][which] for i, which in parts) or "(Intercept)" for parts in columns]
    return Design(terms, levels, {i: lost for i, lost in dropped.items() if lost}, tuple(columns), tuple(names))


def finite_numbers(tree: Tree, data: Evaluator, rows: Array) -> Array:
    """An expression's values in these rows. It is refused if any is infinite or undefined."""
    values = np.asarray(data.as_numbers(data.variable(tree), tree)[rows])
    _check_finite(values, tree, rows)
    return values


def _check_finite(values: Array, tree: Tree, rows: Array) -> None:
    if np.count_nonzero(np.isfinite(values)) == values.size:
        return
    faulty = rows[~np.isfinite(values).reshape(len(rows), -1).all(axis=1)] + 1
    raise Refusal(
        "invalid_values",
        f"`{spell(tree)}` is infinite or undefined in {counted(len(faulty), 'row')} (first: row {faulty[0]}).",
        "Look for a log of zero, a division by zero or a root of a negative number, or leave them out with `subset`.",
        value=spell(tree),
        rows=faulty.tolist(),
    )


def _levels_present(factor: Column, rows: Array, tree: Tree) -> tuple[tuple[str, ...], tuple[str, ...]]:
    codes = factor.values[rows]
    _check_finite(codes, tree, rows)
    counts = np.bincount(codes.astype(np.intp), minlength=len(factor.levels))
    present = tuple(level for level, count in zip(factor.levels, counts, strict=True) if count)
    if len(present) < 2:
        detail = f'`{spell(tree)}` is "{present[0]}" in every row that is used, so it has no effect to estimate.'
        raise tree.span.refusal("invalid_model", detail, "Remove it from the formula.")
    return present, tuple(level for level, count in zip(factor.levels, counts, strict=True) if not count)


def _check_size(columns: int, rows: int, terms: Terms, term: Term) -> None:
    if columns > limits.COEFFICIENTS or columns * rows > limits.DESIGN_CELLS:
        label = terms.label(term)
        raise Refusal(
            "limit_exceeded",
            f"With `{label}` the design has {columns:,} columns of {rows:,} rows. The limits are "
            f"{limits.COEFFICIENTS:,} columns and {limits.DESIGN_CELLS:,} cells.",
            "Check that no column of identifiers entered as a factor.",
            value=label,
        )
