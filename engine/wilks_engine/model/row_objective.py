"""A sum over rows of a function of the predictor's outputs, with its exact gradient and Hessian."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Self

import numpy as np

from wilks_engine.arrays import BLOCK_CELLS, Array, Rows, Values
from wilks_engine.compiled.interpreter import RowSum
from wilks_engine.distributions.base import Density
from wilks_engine.distributions.observed import Observed
from wilks_engine.effort import spend
from wilks_engine.linear_algebra import qr_factor
from wilks_engine.model.chain_rule import RowTerm
from wilks_engine.model.constraints import Constraint, log_barrier, nearly_active
from wilks_engine.model.predictor import Predictor, per_coefficient
from wilks_engine.model.row_programs import Form, Sd, Task, program_for
from wilks_engine.numerics.jets import Terms
from wilks_engine.optimise.objective import ClosedForm, Compiled, Expansion, in_basis
from wilks_engine.optimise.space import Space
from wilks_engine.tolerances import RANK

_TEMPORARIES = 24
"""About how many arrays a density makes."""
_NOTHING = np.empty((0, 1, 1))


@dataclass(frozen=True)
class RowObjective:
    """The `Objective` −Σ weight × log density(y | outputs), less the density's constant."""

    predictor: Predictor
    density: Density
    observed: Observed
    weights: Array | None
    space: Space
    constraints: tuple[Constraint, ...]

    @cached_property
    def n(self) -> int:
        if (sites := self.observed.sites) is not None:
            return sites.count if self.weights is None else int(sites.first(self.weights).sum(axis=-1).max())
        return self.rows if self.weights is None else int(self.weights.sum(axis=-1).max())

    @property
    def rows(self) -> int:
        return self.predictor.rows

    def take(self, rows: Rows) -> Self:
        weights = None if self.weights is None else self.weights[..., rows]
        return replace(self, predictor=self.predictor.take(rows), observed=self.observed.take(rows), weights=weights)

    def select(self, members: Array) -> Self:
        weights = self.weights if self.weights is None or self.weights.ndim == 1 else self.weights[members]
        observed, predictor = self.observed.select(members), self.predictor.select(members)
        unchanged = weights is self.weights and observed is self.observed and predictor is self.predictor
        return self if unchanged else replace(self, predictor=predictor, weights=weights, observed=observed)

    def with_space(self, space: Space) -> Self:
        return replace(self, space=space)

    def parts(self, members: int, directions: int | None = None) -> Iterator[Self]:
        """Blocks of rows, small enough to bound the memory that NumPy takes for a batch with so many derivatives."""
        directions = self.predictor.size if directions is None else directions
        width = members * (directions + self.predictor.tape.length + _TEMPORARIES) // 4
        if width * self.rows <= BLOCK_CELLS:
            yield self
        else:
            yield from map(self.take, self.observed.blocks(width, max(64, 2 * directions)))

    def value(self, theta: Array) -> Array:
        return np.asarray(sum(value for value, *_ in self.run(theta, "value")))

    def derivatives(
        self, theta: Array, exact: Array, basis: Array | None = None, free: Array | None = None
    ) -> Expansion:
        found = self._expansion(theta, exact, basis, free, absorbing=False)
        if found.void_invalid():
            found = self._expansion(theta, exact, basis, free, absorbing=True)
            found.void_invalid()
        return found

    def information_factor(self, theta: Array, basis: Array | None = None) -> Array:
        size = theta.shape[1] if basis is None else basis.shape[2]

        def blocks() -> Iterator[Array]:
            yield np.zeros((len(theta), 0, size))
            for part in self.parts(len(theta), size):
                outputs, jacobians = part.predictor.jacobians(theta, basis)
                weights = dict(enumerate(part.density.scoring_weights(part.observed, outputs)))
                if part.density.concave:
                    hessian = part.density.terms(part.observed, outputs, True).hessian
                    for weight, combined in _decorrelated(hessian, jacobians):
                        rows = combined * per_coefficient(np.sqrt(part.weighted(weight)))
                        yield np.nan_to_num(rows, copy=False, posinf=0.0, neginf=0.0).swapaxes(1, 2)
                for j, (_, _, second) in log_barrier(self.constraints, outputs, self.space.barrier).items():
                    weights[j] = weights.get(j, 0.0) + second
                for j, jacobian in ((j, jacobian) for j, jacobian in jacobians.items() if j in weights):
                    jacobian *= per_coefficient(np.sqrt(part.weighted(weights[j])))
                    yield np.nan_to_num(jacobian, copy=False, posinf=0.0, neginf=0.0).swapaxes(1, 2)

        return qr_factor(blocks())

    def compiled(self, *, projected: bool = False) -> Compiled | None:
        return self._compiled if self.density.traceable else None

    def rounding(self, theta: Array) -> Array:
        """By stochastic arithmetic: the root sum of squares of the rows' changes when each operation rounds afresh."""
        squares = np.zeros(len(theta))
        for part in self.parts(len(theta), 0):
            outputs = part.predictor.outputs(theta), part.predictor.outputs(theta, perturbed=True)
            changes = np.subtract(*(part.density.terms(part.observed, at, False).value for at in outputs))
            squares += part.weighted(np.nan_to_num(changes, posinf=0.0, neginf=0.0) ** 2).sum(axis=-1)
        return np.sqrt(squares)

    def project(self, theta: Array, free: Array) -> Array:
        return theta

    def near_constraint(self, theta: Array) -> Array:
        outputs = self.predictor.outputs(theta) if self.constraints else []
        return np.asarray(np.zeros(len(theta), bool) | nearly_active(self.constraints, outputs))

    def weighted(self, values: Values) -> Values:
        """Each row's value times its weight."""
        return values if self.weights is None else values * self.weights

    def run(
        self, theta: Array, task: Task, exact: Array | None = None, free: Array | None = None
    ) -> Iterator[tuple[Array, ...]]:
        """What `RowSum.run` gives: for all rows at once, or block by block where NumPy must compute the density."""
        sections = np.zeros(len(theta)) if exact is None else exact
        for part in [self] if self.density.traceable else self.parts(len(theta), 0):
            predictor = part.predictor if exact is None else part.predictor.in_units(theta)[0]
            spend(predictor.cost, len(theta) * part.rows)
            given, apart = (None, None) if self.density.traceable else part._terms(theta, exact)
            rows = part.row_sum(task, predictor, given)
            found = rows.run(theta, sections, stored=int(task == "pointwise"), derivatives=exact is not None, free=free)
            yield found if apart is None else (*found[:2], found[2] + apart, found[3])

    def row_sum(self, task: Task, predictor: Predictor, given: Array | None = None, sd: Sd | None = None) -> RowSum:
        """For the kernel. The terms of a density that cannot be traced are `given`."""
        form, data = self.form_and_data(predictor, given)
        form = form._replace(weighted=False, barrier=0.0) if task == "pointwise" else form._replace(sd=sd)
        return RowSum(program_for(form, task), predictor.designs, data, predictor.cost)

    def form_and_data(self, predictor: Predictor, given: Array | None = None) -> tuple[Form, tuple[Array, ...]]:
        """What a program for these rows depends on, and the arrays that it loads from."""
        (columns, by_row, numbers, single), y = predictor.stacked, self.observed.y
        form = Form(
            predictor.tape.code,
            columns,
            numbers,
            tuple(design is not None for _, design in predictor.blocks),
            self.density,
            len(y) if y.ndim == 3 else 0,
            self.weights is not None,
            self.constraints,
            self.space.barrier,
            tuple(predictor.shifts),
            self.density.concave,
        )
        shifts = np.array(np.broadcast_arrays(*predictor.shifts.values())) if predictor.shifts else None
        others = (y if given is None else given, self.observed.beside, self.weights, shifts)
        return form, (by_row, single, *map(_loadable, others))

    @cached_property
    def _compiled(self) -> Compiled:
        return Compiled(self.row_sum("derivatives", self.predictor), ClosedForm(np.zeros(self.predictor.size, bool)))

    def _terms(self, theta: Array, exact: Array | None) -> tuple[Array, Array | None]:
        """What the kernel is given of a density that it cannot trace; and any curvature that joins different rows."""
        outputs = self.predictor.outputs(theta)
        return self._stacked(self.density.terms(self.observed, outputs, exact is not None), outputs, len(theta)), None

    def _stacked(self, terms: Terms, outputs: list[Values], members: int) -> Array:
        parts = terms.flattened() + (self.density.scoring_weights(self.observed, outputs) if terms.score else [])
        found = np.empty((len(parts), members, self.rows))
        for row, part in zip(found, parts, strict=True):
            row[:] = part
        return found

    def _expansion(
        self, theta: Array, exact: Array, basis: Array | None, free: Array | None, absorbing: bool
    ) -> Expansion:
        parts = (found[:3] for found in self.run(theta, "absorbing" if absorbing else "derivatives", exact, free))
        found = Expansion(*reduce(lambda total, part: tuple(map(np.add, total, part)), parts))
        units = self.predictor.in_units(theta)[1]
        if basis is None or basis.ndim == 2:
            return in_basis(found, basis if units is None else (1.0 if basis is None else basis) / units)
        found = in_basis(found, basis if units is None else basis / units[..., None])
        # Only along directions that mix coefficients does forming the matrix first lose digits.
        mixing = np.flatnonzero((np.count_nonzero(basis, axis=1) > 1).any(axis=0))
        for kind in {*exact.tolist()} if len(mixing) else ():
            at = np.flatnonzero(exact == kind)
            blocks, own = self.select(at).parts(len(at), len(mixing)), basis[at][..., mixing]
            found.curvature[np.ix_(at, mixing, mixing)] = sum(b._along(theta[at], kind, own, absorbing) for b in blocks)
        return found

    def _along(self, theta: Array, exact: bool, basis: Array, absorbing: bool) -> Array:
        """The curvature along a basis, which is applied to the Jacobian J before JᵀWJ + Σ s ∇J is formed."""
        nodes, inputs, cores, _ = self.predictor.along(theta, basis, 1 + exact, absorbing)
        term = RowTerm(nodes, self.weights, self.constraints, self.space.barrier)
        information = None if exact else self.density.scoring_weights(self.observed, nodes.outputs)
        slopes, weights = term.by_core(self.density.terms(self.observed, nodes.outputs, True), information)
        products = [(cores[j], weight, cores[k], j != k) for (j, k), weight in weights.items()]
        for j, a, b, node in nodes.code.second if exact else ():
            products += [(inputs[a], slopes[j] * nodes.entry(j, node), inputs[b], a != b)] if j in slopes else []
        shape, total = (*basis.shape[::2], self.rows), np.zeros((len(theta), basis.shape[2], basis.shape[2]))
        for left, weight, right, mirrored in products:
            weighted = np.broadcast_to(left * per_coefficient(weight), shape)
            product = (weighted if right.shape[2] > 1 else weighted.sum(axis=2, keepdims=True)) @ right.swapaxes(1, 2)
            total += product + product.swapaxes(1, 2) if mirrored else product
        return total


def _decorrelated(hessian: Sequence[Sequence[Values]], jacobians: dict[int, Array]) -> Iterator[tuple[Values, Array]]:
    """Pairs (d, v) for which −JᵀHJ is Σ d vvᵀ in each row, by the LDLᵀ factors of a concave density's −H."""
    moving = sorted(j for j in jacobians if j < len(hessian))
    left = {(j, k): -hessian[j][k] for j in moving for k in moving if k <= j}
    for at, k in enumerate(moving):
        pivot = np.where(left[k, k] > -RANK * hessian[k][k], left[k, k], 0.0)
        factors = {j: np.where(pivot > 0, left[j, k] / pivot, 0.0) for j in moving[at + 1 :]}
        yield pivot, sum((jacobians[j] * per_coefficient(factor) for j, factor in factors.items()), jacobians[k])
        left |= {(j, i): left[j, i] - factors[j] * left[i, k] for j in factors for i in factors if i <= j}


def _loadable(values: Array | None) -> Array:
    if values is None:
        return _NOTHING
    values = np.array(values, float, order="C", ndmin=3, copy=None)
    return values if values.flags.writeable else values.copy()
