"""Puts points on the footing of a fit that is drawn at one offset, or at one number of trials."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.tree import Tree, names_in
from wilks_engine.phrases import listed
from wilks_engine.row_labels import settings
from wilks_engine.table import Column, Table
from wilks_schemas.base import Cell
from wilks_schemas.predictions import Prediction
from wilks_service.reports.plots.observations import Observations, Sample


def at_held_offset(seen: Observations, sample: Sample, held: dict[str, Cell]) -> tuple[Sample, set[str]]:
    """The points as they would be at the held offset, and the columns that this has allowed for.

    On a log link that is each row's rate times the held exposure. Models that differ in their offsets have no one
    footing, so their points stay as they are.
    """
    first, *others = (seen.mean_parameter(spec) for spec in seen.leaders)
    if not (first and first.terms and (offsets := first.terms.offsets)):
        return sample, set()
    names = {name for tree in offsets for name in names_in(tree)}
    in_terms = {name for tree in replace(first.terms, offsets=()).used() for name in names_in(tree)}
    shared = all(other and other.terms and other.terms.offsets == offsets for other in others)
    additive = first.link == "identity" and seen.leaders[0].statement.distribution.location_is_mean
    numbers = all(isinstance(held.get(name), float) for name in names)
    if not (names and numbers and shared and (additive or first.link == "log")) or names & in_terms:
        return sample, set()
    own = Evaluator(sample.table)
    shift = sum(_values(tree, [held]) - own.numbers(tree) for tree in offsets)
    if not np.any(shift):
        return sample, names
    title = f"{sample.title}, scaled to {listed(settings({name: held[name] for name in sorted(names)}))}"
    return replace(sample, y=sample.y + shift if additive else sample.y * np.exp(shift), title=title), names


def size_off_the_axes(seen: Observations, sample: Sample, axes: Collection[str | None]) -> Tree | None:
    """The `size`, if it differs among rows in a way that the plot would not show."""
    size, trials = seen.sized and seen.sized.statement.trials, sample.observed.trials
    return size if size and trials is not None and np.ptp(trials) and not names_in(size).keys() <= {*axes} else None


def per_trial(rows: Sequence[Prediction], size: Tree) -> list[Prediction]:
    """Predicted counts as proportions."""
    found = []
    for row, trials in zip(rows, _values(size, [row.at for row in rows]).tolist(), strict=True):
        figures = {name: getattr(row, name) for name in ("mean", "lower", "upper")}
        shares = {name: value / trials if trials and value is not None else None for name, value in figures.items()}
        found.append(row.model_copy(update=shares))
    return found


def _values(tree: Tree, rows: Sequence[dict[str, Cell]]) -> Array:
    columns = {name: Column("numeric", np.array([row[name] for row in rows], float)) for name in names_in(tree)}
    return Evaluator(Table(columns, len(rows))).numbers(tree)
