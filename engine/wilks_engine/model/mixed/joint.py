"""A model with its random effects as parameters, for a sampler: each group's are diag(SDs) × chol(correlations) × u."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array, Rows
from wilks_engine.model.likelihood import by_row
from wilks_engine.model.mixed.marginal import Marginal
from wilks_engine.model.program import Program, write_program

SHRINKAGE = 1 - 1e-12
"""Correlations are multiplied by this, so that one which is fixed at ±1 still has a Cholesky factor."""


class JointForm(NamedTuple):
    """The effects follow the coefficients, block by block and in each group by group, and so do the u."""

    program: Program
    """It takes the effects as further coefficients."""
    shapes: list[tuple[int, int]]
    """Each block's numbers of columns and of groups."""
    places: Array
    """Block by block, those of the SDs and then the correlations among the coefficients; from 1, and 0 if fixed."""
    fixed: Array


def joint_form(likelihood: Marginal) -> JointForm:
    """In the model's own columns and coefficients."""
    conditional, design, entries = (
        likelihood.integrand.conditional,
        likelihood.integrand.design,
        likelihood.covariances.entries,
    )
    values, effects, first = entries.whitening.T @ design.values, defaultdict(list), likelihood.space.size + 1
    shapes = [(len(places), places.shape[1]) for places in design.sparsity.places]
    for block, grouping, (width, count) in zip(design.blocks, design.groupings, shapes, strict=True):
        for at, column in enumerate(values[block]):
            effects[conditional.shifted[design.owners[block.start]]].append(
                (column, first + width * design.codes[grouping] + at)
            )
        first += width * count
    program = write_program(
        conditional.rows.predictor, len(likelihood.distribution.arguments), conditional.rows.constraints, effects
    )
    if conditional.whitening is not None:
        places = np.array(program.places) - 1
        program = replace(program, design=program.design @ conditional.whitening[np.ix_(places, places)])
    return JointForm(program, shapes, entries.places + 1, entries.fixed)


def effects_of(likelihood: Marginal, theta: Array, u: Array) -> Array:
    """Each draw's effects of the model's own columns, in the order of its `RandomDesign`."""
    design, entries = likelihood.integrand.design, likelihood.covariances.entries
    values, ordered = entries.values(theta), np.empty(u.shape)
    ordered[:, np.concatenate([places.T.ravel() for places in design.sparsity.places])] = u
    correlations = np.linalg.cholesky(entries.matrix(np.where(entries.diagonal, 1.0, SHRINKAGE * values)))
    return design.turned(values[:, entries.diagonal, None] * correlations, ordered)


def given_effects(likelihood: Marginal, theta: Array, effects: Array, rows: Rows) -> Array:
    """The log-likelihood of each of some rows, given each draw's `effects_of`: (draws, rows)."""
    conditional, design = likelihood.integrand.conditional, likelihood.integrand.design
    values = likelihood.covariances.entries.whitening.T @ design.values[:, rows]
    shifts = np.zeros((len(conditional.shifted), len(theta), values.shape[1]))
    for owner, places, column in zip(design.owners, design.sparsity.pattern.effects[:, rows], values, strict=True):
        shifts[owner] += effects[:, places] * column
    return by_row(conditional.with_rows(conditional.rows.take(rows)).given(shifts), conditional.whitened(theta))
