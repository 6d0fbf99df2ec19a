"""A student's own version of a dataset."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.formula.tree import Name, unwrapped
from wilks_engine.inference.fit import require_maximum
from wilks_engine.inference.maximise import maximise
from wilks_engine.model.binding import bind_request
from wilks_engine.model.response import censoring_columns, response_parts
from wilks_engine.phrases import suggestion
from wilks_engine.table import Column, Table
from wilks_schemas.assignments import Personal
from wilks_schemas.fits import FitRequest
from wilks_schemas.models import Model
from wilks_schemas.problems import Refusal

_DIGITS = 6


def variants(table: Table, personal: Personal, seed: int, student: str) -> Iterator[Table]:
    """Draws without end, always the same for one seed and student. Later ones stand in if the first is unusable."""
    rng = np.random.default_rng(int.from_bytes(hashlib.sha256(f"{seed}:{student}".encode()).digest()))
    if personal.model is not None:
        return _simulated(table, personal.model, rng)
    return _resampled(table, personal.strata, rng)


def _resampled(table: Table, strata: str | None, rng: np.random.Generator) -> Iterator[Table]:
    if strata is not None and strata not in table.columns:
        hint, choices = suggestion(strata, table.columns)
        raise Refusal("unknown_column", f"There is no column `{strata}`.", hint, field="strata", choices=choices)
    labels = np.zeros(table.rows) if strata is None else table.columns[strata].values
    _, group, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    by_group, starts = np.argsort(group, kind="stable"), np.cumsum(sizes) - sizes
    while True:
        rows = by_group[starts[group] + rng.integers(sizes[group])]
        yield Table({name: column.take(rows) for name, column in table.columns.items()}, table.rows)


def _simulated(table: Table, source: Model, rng: np.random.Generator) -> Iterator[Table]:
    (model,), _ = bind_request(FitRequest(data="", model=source), table)
    parts = [unwrapped(part) for part in response_parts(model.spec)]
    names = [part.name for part in parts if isinstance(part, Name)]
    writable = not model.spec.censoring or censoring_columns(model.spec, model.likelihood.observed)
    if len(names) < len(parts) or model.spec.frequencies or not writable:
        detail = "To simulate, the response must be a plain column or `Surv` of plain columns, with no frequencies."
        hint = "Write `y ~ dlnorm(…)` for `log(y)` and `dbinom(prob, size)` for a computed `cbind`, or resample."
        raise Refusal("invalid_model", detail, hint, field="model")
    fit = require_maximum(maximise(model))

    def redrawn(column: Column, values: Array) -> Column:
        if model.spec.statement.levels:
            values = np.unique(column.values[model.rows])[values.astype(int) - 1]
        elif column.kind == "text":
            values = np.unique(column.values[model.rows])[[0, -1]][values.astype(int)]
        elif not model.distribution.discrete:
            values = np.array([float(f"{value:.{_DIGITS}g}") for value in values])
        # A row that the model cannot use has no response, so that none of the original is left.
        whole = np.full(table.rows, np.nan)
        whole[model.rows] = values
        return replace(column, values=whole)

    trials = model.likelihood.observed.trials
    while True:
        drawn = model.likelihood.simulate(fit.theta[None], rng).select(0)
        made = dict(zip(names, [drawn.y] if trials is None else [drawn.y, trials - drawn.y], strict=False))
        if model.spec.censoring:
            made = {name: column.values for name, column in censoring_columns(model.spec, drawn).items()}
        changed = {name: redrawn(table.columns[name], values) for name, values in made.items()}
        yield Table(table.columns | changed, table.rows)
