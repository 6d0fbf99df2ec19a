"""The likelihood of a model whose rows are independent."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import Distribution
from wilks_engine.distributions.censored import density_for
from wilks_engine.distributions.observed import Observed
from wilks_engine.distributions.recensoring import censored_alike
from wilks_engine.model.constraints import holds
from wilks_engine.model.divergence import divergence
from wilks_engine.model.identifiability import generic_null_space
from wilks_engine.model.likelihood import Moments, Units, within_domains
from wilks_engine.model.linear_constraints import linear_constraints
from wilks_engine.model.program import GlmForm, Program, glm_form, write_program
from wilks_engine.model.remote_starts import across_poles, separating_zeros
from wilks_engine.model.row_objective import RowObjective
from wilks_engine.model.starts import GivenStarts, draw_starts
from wilks_engine.model.structure import Structure
from wilks_engine.model.variable_projection import Separable, separable
from wilks_engine.optimise.minimise import minimise
from wilks_engine.optimise.newton import Settings
from wilks_engine.optimise.objective import Compiled, Objective
from wilks_engine.tolerances import NO_CHANGE

_MATCHING = Settings(tolerance=NO_CHANGE**2, relative=1e-3, iterations=60, exact=True)


@dataclass(frozen=True)
class IndependentRows(RowObjective):
    """A `RowWise` likelihood, in which each row is a unit. The methods are described in `model/likelihood.py`."""

    distribution: Distribution
    structure: Structure
    given: GivenStarts

    @property
    def units(self) -> Units:
        return Units(self.rows, self.weights)

    def loglik_of(self, value: Array) -> Array:
        return np.asarray(self._constant - value)

    def pointwise(self, theta: Array) -> Array:
        terms = np.hstack([stored[0] for *_, stored in self.run(theta, "pointwise")])
        return np.asarray(np.fmax(self.density.constant(self.observed) - terms, -np.inf))

    def moments(self, theta: Array) -> Moments:
        args, trials = self.arguments(theta), self.observed.trials
        return Moments(self.distribution.mean(args, trials), self.distribution.variance(args, trials))

    def simulate(self, theta: Array, rng: np.random.Generator) -> Observed:
        args, trials = within_domains(self.distribution, self.arguments(theta)), self.observed.trials
        y = self.distribution.draw(args, trials, rng)
        return (
            Observed(y, trials)
            if self.observed.censoring is None
            else censored_alike(self.distribution, y, self.observed, rng)
        )

    def in_range(self, theta: Array) -> Array:
        valid = np.ones(len(theta), bool)
        for part in self.parts(len(theta), 0) if self.constraints else ():
            valid &= holds(self.constraints, part.predictor.outputs(theta))
        return valid

    def with_frequencies(self, frequencies: Array | None) -> Self:
        return replace(self, weights=frequencies)

    def with_response(self, observed: Observed) -> Self:
        return replace(self, density=density_for(self.distribution, observed), observed=observed)

    def starts(self, count: int, rng: np.random.Generator, *, own: bool = False) -> Array:
        return draw_starts(self, self.distribution, count, rng, self.given if own else None)

    def starts_from(self, theta: Array, rng: np.random.Generator) -> Array:
        names = list(self.distribution.arguments)
        steps = [separating_zeros(self, names.index("zprob"), theta[0], rng)] if "zprob" in names else []
        return np.vstack([across_poles(self, theta), *steps])

    def guess_linear(self, theta: Array, free: Array) -> Array:
        return (
            self._separable.project(theta, free)
            if self.structure.separable or self.structure.linear.any()
            else self.space.clip(theta)
        )

    def in_order(self, theta: Array, like: Array | None = None) -> Array:
        """Another member has the same distribution in every row if it brings their `divergence` to 0."""
        if not self.distribution.has_like_components:
            return theta
        args, theirs = self.arguments(theta), None if like is None else self.arguments(like[None])
        wanted = self.distribution.in_order(args, self.observed.trials, theirs)
        moved = np.flatnonzero(~np.all(np.isclose(wanted, args[: len(wanted)], 1e-9, 1e-12), axis=(0, 2)))
        if not len(moved := moved[np.isfinite(np.array(wanted)[:, moved]).all(axis=(0, 2))]):
            return theta
        one = replace(self, observed=self.observed.select(np.intp(0)))
        found = minimise(
            one.divergence([[values[at] for values in wanted] for at in moved]), theta[moved], None, _MATCHING
        )
        theta, matched = theta.copy(), found.value < NO_CHANGE
        theta[moved[matched]] = found.theta[matched]
        return theta

    def least_squares(self) -> Objective:
        return separable(self, self.distribution, self.structure.linear, exact=False)

    def project(self, theta: Array, free: Array) -> Array:
        return self.guess_linear(theta, free) if self.structure.separable else theta

    def compiled(self, *, projected: bool = False) -> Compiled | None:
        return (
            self._separable.compiled(projected=True) if projected and self.structure.separable else super().compiled()
        )

    def sample(self, size: int, rng: np.random.Generator) -> Self:
        rows = [rng.choice(self.rows, size, replace=False)]
        columns = [self.observed.y, *(column for column in self.predictor.constants.values() if np.ndim(column))]
        designs = [design for _, design in self.predictor.blocks if design is not None]
        columns += [column for design in designs for column in design.values]
        rows += [np.flatnonzero(column == end.reduce(column))[:8] for column in columns for end in (np.fmax, np.fmin)]
        for codes in (codes for design in designs for codes in design.codes):
            order = np.argsort(codes, kind="stable")
            rows.append(order[np.arange(len(order)) - np.searchsorted(codes[order], codes[order]) < 8])
        return self.take(np.unique(np.concatenate(rows)))

    def generic_null_space(self, points: Array, free: Array) -> tuple[Array, int]:
        return generic_null_space(self, self.distribution, points, free)

    def has_pole(self, theta: Array) -> Array:
        graph, nodes, found = self.predictor.tape.graph, self.predictor.nodes(theta), np.zeros(len(theta), bool)
        for node in nodes:
            if graph.operations[node] == "/":
                divisor = np.atleast_2d(nodes[graph.operands[node][1]])
                found |= (divisor.min(axis=1) < 0) & (divisor.max(axis=1) > 0)
        return found

    def arguments(self, theta: Array) -> list[Array]:
        return self.predictor.arguments(theta)

    def jacobians(self, theta: Array, basis: Array | None = None) -> tuple[list[Values], dict[int, Array]]:
        return self.predictor.jacobians(theta, basis)

    def divergence(self, targets: list[list[Array | None]], scale: float = 1.0) -> Objective:
        return divergence(self, self.distribution, targets, scale)

    def program(self) -> Program:
        return write_program(self.predictor, len(self.distribution.arguments), self.constraints)

    def glm_form(self) -> GlmForm | None:
        plain = not self.constraints and self.observed.censoring is None and self.weights is None
        return glm_form(self.predictor, len(self.distribution.arguments)) if plain else None

    def linear_constraints(self, theta: Array) -> Array:
        return linear_constraints(self.predictor, self.constraints, theta)

    @cached_property
    def _separable(self) -> Separable:
        return separable(self, self.distribution, self.structure.linear, exact=self.structure.separable)

    @cached_property
    def _constant(self) -> Array:
        constant = np.broadcast_to(self.density.constant(self.observed), self.observed.y.shape)
        return np.asarray(self.weighted(constant).sum(axis=-1))
