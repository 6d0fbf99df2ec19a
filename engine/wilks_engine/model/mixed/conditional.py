"""Each row's term φ(η) given the random effects, with its derivatives in the parameters' linear predictors η."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import Literal, NamedTuple

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.compiled.assembly import Program, assemble
from wilks_engine.compiled.interpreter import RowSum
from wilks_engine.compiled.tracing import Trace
from wilks_engine.distributions.observed import Sites
from wilks_engine.distributions.repeated_visits import BySite, Coupling, sites_of
from wilks_engine.effort import spend
from wilks_engine.linear_algebra import column_norms, qr_factor
from wilks_engine.model.chain_rule import Nodes, RowTerm, Slopes
from wilks_engine.model.independent_rows import IndependentRows
from wilks_engine.model.row_programs import SHIFTS, Form, Loaded, load, loaded
from wilks_engine.model.structure import Block
from wilks_engine.model.visits import Visits
from wilks_engine.tolerances import ALIASED

Wanted = Literal["value", "slopes", "newton", "scoring", "third", "hessian", "information"]
"""What `_results` gives for each row. Of the last two, XᵀWX is summed too."""
_ILL_CONDITIONED = 1e-4
"""The least eigenvalue of a design's scaled XᵀX below which its columns are made orthonormal."""


@dataclass(frozen=True)
class Conditional:
    """The likelihood of the rows, for any shifts of some of its blocks.

    Its coefficients are `whitening` times the model's. The information of a mixed model is a difference of matrices,
    so it cannot be had by QR, and a column such as a calendar year would cost it half its digits.
    """

    rows: IndependentRows
    shifted: tuple[int, ...]
    whitening: Array | None
    """None for the identity."""

    def run(self, wanted: Wanted, beta: Array, given: Array) -> tuple[Array, Array]:
        """(results, members, rows), and any XᵀWX. `given` holds the shifts, and then whatever else `wanted` needs."""
        form, data = self._form_and_data
        predictor, summed = self.rows.predictor, wanted in ("hessian", "information")
        spend(predictor.cost, len(beta) * predictor.rows)
        shifts = given[: len(self.shifted)]
        if form.density.traceable:
            program, count = _program(form, wanted)
        else:
            inputs = [block.values(beta) for block in predictor.blocks]
            for block, shift in zip(self.shifted, given, strict=False):
                inputs[block] = inputs[block] + shift
            row = Loaded(predictor.constants, inputs, self.rows.observed, self.rows.weights)
            stored, weights = _results(form, wanted, row, lambda at: given[at])
            given = np.array([np.broadcast_to(part, given.shape[1:]) for part in (*stored, *weights.values())], float)
            if not summed:
                return given, given
            program, count = _program_of_given(len(stored), tuple(weights)), len(stored)
        rows = RowSum(program, predictor.designs, (*data[:SHIFTS], given), 0)
        _, _, curvature, results = rows.run(beta, np.zeros(len(beta)), stored=count, derivatives=summed)
        if wanted == "hessian" and isinstance(visits := self.given(shifts), Visits):
            curvature += visits.coupled_curvature(beta)
        return results, curvature

    def cross(self, by_block: Array) -> Array:
        """Xᵀv, from v as (blocks, members, rows)."""
        parts = [
            values.sum(axis=1, keepdims=True) if design is None else design.cross(values)
            for values, (_, design) in zip(by_block, self.rows.predictor.blocks, strict=True)
        ]
        return np.concatenate(parts, axis=1)

    def shifted_predictors(self, beta: Array) -> Array:
        """Xβ for each block that is shifted: (shifted, members, rows)."""
        blocks, shape = [self.rows.predictor.blocks[at] for at in self.shifted], (len(beta), self.rows.rows)
        return np.array([np.broadcast_to(block.values(beta), shape) for block in blocks])

    def argument_slopes(self, beta: Array) -> Array:
        """At one point with no effects, how each output changes with each shift: (shifted, outputs, rows)."""
        predictor = self.rows.predictor
        nodes = Nodes(predictor.tape.code, predictor.nodes(beta, 1, absorbing=True), absorbing=True)
        found = np.zeros((len(self.shifted), len(nodes.outputs), predictor.rows))
        for j, block, node in nodes.code.first:
            if block in self.shifted:
                found[self.shifted.index(block), j] = np.ravel(nodes.link(j) * nodes.entry(j, node))
        return np.nan_to_num(found, posinf=0.0, neginf=0.0)

    def with_rows(self, rows: IndependentRows) -> "Conditional":
        """The same, for other rows or members."""
        return self if rows is self.rows else replace(self, rows=rows)

    def select(self, members: Array) -> "Conditional":
        """That of these members of a batch."""
        return self.with_rows(self.rows.select(members))

    def given(self, shifts: Array) -> IndependentRows:
        """The likelihood with these shifts: (shifted, members, rows)."""
        by_block = dict(zip(self.shifted, shifts, strict=True))
        return replace(self.rows, predictor=replace(self.rows.predictor, shifts=by_block))

    def whitened(self, theta: Array) -> Array:
        """Its own coefficients, from each member's of the model."""
        beta = theta[:, : self.rows.predictor.size]
        return beta if self.whitening is None else np.asarray(beta @ self.whitening.T)

    @cached_property
    def _form_and_data(self) -> tuple[Form, tuple[Array, ...]]:
        form, data = self.rows.form_and_data(self.rows.predictor)
        return form._replace(shifted=self.shifted), data


def conditional_of(rows: IndependentRows, shifted: tuple[int, ...]) -> Conditional:
    """With the dense columns of any ill-conditioned design made orthonormal."""
    predictor, blocks, whitening = rows.predictor, [], None
    for columns, design in predictor.blocks:
        if design is not None and len(design.dense_columns) > 1:
            dense = design.values[: len(design.dense_columns)]
            lengths = column_norms(dense.T)
            if np.linalg.eigvalsh(dense @ dense.T / lengths / lengths[:, None])[0] < _ILL_CONDITIONED:
                # The ridge keeps the factor invertible where columns are aliased.
                factor = qr_factor([dense.T, np.diag(lengths * ALIASED)]) / np.sqrt(design.rows)
                whitening = np.eye(predictor.size) if whitening is None else whitening
                whitening[np.ix_(*[columns.start + design.dense_columns] * 2)] = factor
                design = design.with_values(np.vstack([np.linalg.solve(factor.T, dense), design.values[len(dense) :]]))
        blocks.append(Block(columns, design))
    if whitening is not None:
        rows = replace(rows, predictor=replace(predictor, blocks=tuple(blocks)))
    return Conditional(rows, shifted, whitening)


class _Expanded(NamedTuple):
    first: dict[int, Values]
    second: dict[tuple[int, int], Values]
    joint: dict[tuple[int, int], Values]
    """For repeated visits, what more a row's slope in block b changes by as block a shifts at its whole site."""


def _joint(term: RowTerm, coupling: Coupling, sites: Sites) -> dict[tuple[int, int], Values]:
    nodes, found = term.nodes, dict[tuple[int, int], Values]()
    slopes = [
        (j, a, coupling.slopes[j] * nodes.link(j) * nodes.entry(j, node)) for j, a, node in nodes.code.first if j < 2
    ]
    for j, a, moved in slopes:
        for k, b, own in slopes:
            of_site = coupling.curvature[max(j, k)][min(j, k)] * sites.add(moved)
            found[a, b] = found.get((a, b), 0.0) - term.weighted(own * of_site[..., sites.of_row])
    return found


def _results(
    form: Form, wanted: Wanted, row: Loaded, given: Callable[[int], Values]
) -> tuple[list[Values], dict[tuple[int, int], Values]]:
    """What is stored for each row, and the weights of XᵀWX by pair of blocks. It runs on symbols or on arrays."""
    shifted, blocks, absorbing = form.shifted, range(len(row.inputs)), bool(form.code.second)

    def expanded(inputs: list[Values], derivatives: bool = True) -> tuple[Values, _Expanded]:
        nodes = Nodes(form.code, form.code.run(row.constants, inputs, 2 * derivatives, absorbing), absorbing)
        term = RowTerm(nodes, row.weights, form.constraints, form.barrier)
        expected = None
        if wanted in ("scoring", "information"):
            expected = form.density.scoring_weights(row.observed, nodes.outputs)
        if isinstance(form.density, BySite) and derivatives and expected is None:
            terms, coupling = form.density.with_coupling(row.observed, nodes.outputs)
            joint = _joint(term, coupling, sites_of(row.observed))
        else:
            terms, joint = form.density.terms(row.observed, nodes.outputs, derivatives), {}
        slopes = term.by_parameter(terms, expected) if derivatives else Slopes({}, {})
        return term.value(terms.value), _Expanded(*slopes, joint)

    def second(slopes: _Expanded, a: int, b: int) -> Values:
        return slopes.second.get((max(a, b), min(a, b)), 0.0) + slopes.joint.get((a, b), 0.0)

    value, here = expanded(row.inputs, wanted != "value")
    first = [here.first.get(c, 0.0) for c in blocks]
    mixed = [second(here, a, c) for a in shifted for c in blocks]
    match wanted:
        case "value" | "slopes":
            return [value, *first[: len(first) * (wanted == "slopes")]], {}
        case "newton" | "scoring":
            return [value, *(first[a] for a in shifted), *(second(here, a, b) for a in shifted for b in shifted)], {}
        case "hessian" | "information":
            return mixed, here.second
    # Σ M_ab ∂³φ / ∂η_a ∂η_b ∂η_c for each c, by central differences of the exact second derivatives.
    third: list[Values] = [0.0] * len(blocks)
    for j, a in enumerate(shifted):
        step = given(len(shifted) + j)
        up, down = (expanded([*row.inputs[:a], row.inputs[a] + h, *row.inputs[a + 1 :]])[1] for h in (step, -step))
        for k, b in enumerate(shifted):
            weight = given((2 + j) * len(shifted) + k) / (2 * step)
            third = [third[c] + weight * (second(up, b, c) - second(down, b, c)) for c in blocks]
    # A step may cross a constraint that the row all but touches.
    return [*first, *(np.where(np.isfinite(each), each, 0.0) for each in third), *mixed], {}


def _assembled(trace: Trace, stored: list[Values], weights: dict[tuple[int, int], Values]) -> Program:
    steps = [trace.record("store", each, details=(at,), by_row=True) for at, each in enumerate(stored)]
    steps += [trace.record("curvature", each, details=pair, by_row=True) for pair, each in weights.items()]
    return assemble(trace, [steps])


@lru_cache(maxsize=256)
def _program(form: Form, wanted: Wanted) -> tuple[Program, int]:
    trace = Trace()
    stored, weights = _results(form, wanted, loaded(trace, form), partial(load, trace, SHIFTS))
    return _assembled(trace, stored, weights), len(stored)


@lru_cache(maxsize=64)
def _program_of_given(stored: int, pairs: tuple[tuple[int, int], ...]) -> Program:
    """For a density that cannot be traced, whose results are handed in."""
    trace = Trace()
    given = [load(trace, SHIFTS, at) for at in range(stored + len(pairs))]
    return _assembled(trace, given[:stored], dict(zip(pairs, given[stored:], strict=True)))
