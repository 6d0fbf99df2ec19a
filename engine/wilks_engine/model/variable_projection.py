"""Variable projection (Golub and Pereyra): coefficients that enter linearly, and a constant SD, are solved for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import Density, Distribution
from wilks_engine.distributions.observed import Observed
from wilks_engine.distributions.real import Normal
from wilks_engine.formula.operations import OPERATIONS
from wilks_engine.formula.tape import Tape
from wilks_engine.linear_algebra import column_norms, qr_factor
from wilks_engine.model.predictor import per_coefficient
from wilks_engine.model.row_objective import RowObjective
from wilks_engine.model.row_programs import Sd
from wilks_engine.numerics.jets import Terms
from wilks_engine.optimise.newton import projected
from wilks_engine.optimise.objective import ClosedForm, Compiled
from wilks_engine.tolerances import EPSILON, RANK

_RIDGE = RANK / 10


@dataclass(frozen=True)
class WorkingSquares(Density):
    """−½ w (y − location)², with y each row's rough location and w the information there, as in the first IRLS step."""

    distribution: Distribution

    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        (weight,), residual = self.information(observed, args), observed.y - args[0]
        return Terms(-0.5 * weight * residual**2, *([weight * residual], [[-weight]]) if derivatives else ())

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        z = observed.y
        rough = [z, *args[1:-1], 1 - z] if self.distribution.has_trials else [z, *args[1:]]
        return self.distribution.information(observed, rough)[:1]


@dataclass(frozen=True)
class Separable(RowObjective):
    """An objective that is quadratic in its `linear` coefficients: `WorkingSquares`, or uncensored normal errors."""

    linear: Array

    def compiled(self, *, projected: bool = False) -> Compiled | None:
        return self._with_closed_form if projected else super().compiled()

    def project(self, theta: Array, free: Array) -> Array:
        """By the normal equations in the kernel, or where those would lose digits by QR."""
        found, failed = projected(self._with_closed_form, self.space, self.n, theta, free)
        if len(failed):
            part, rest = self.select(failed), free[failed] & ~self.linear
            solved = part._by_qr(theta[failed], free[failed])
            found[failed] = projected(part._with_closed_form, self.space, self.n, solved, rest)[0]
        return self.space.clip(found)

    @cached_property
    def _with_closed_form(self) -> Compiled:
        predictor, form, sd = self.predictor, ClosedForm(np.array(self.linear)), None
        if isinstance(self.density, Normal):
            if Sd not in predictor.tape.memo:
                predictor.tape.memo[Sd] = _constant_sd(predictor.tape)
            if (sd := predictor.tape.memo[Sd]) and predictor.blocks[sd.block].design is None:
                least = max(0.1 * EPSILON * float(np.abs(self.density.rough_location(self.observed)).mean()), 1e-100)
                form = ClosedForm(form.linear, int(predictor.blocks[sd.block].columns.start), least)
        return Compiled(self.row_sum("derivatives", predictor, sd=sd if form.sd >= 0 else None), form)

    def _by_qr(self, theta: Array, free: Array) -> Array:
        linear, solved = self.linear, free[:, self.linear]
        origin = np.where(free & linear, 0.0, theta)

        def blocks() -> Iterator[Array]:
            for part in self.parts(len(theta)):
                outputs, jacobians = part.predictor.jacobians(origin)
                y = self.density.modelled(part.observed.y) if isinstance(self.density, Normal) else part.observed.y
                residual = np.broadcast_to(y - outputs[0], (len(theta), part.rows))
                system = np.concatenate([jacobians[0][:, linear] * solved[..., None], residual[:, None]], axis=1)
                system *= per_coefficient(np.sqrt(part.weighted(self.density.information(part.observed, outputs)[0])))
                yield np.nan_to_num(system, posinf=0.0, neginf=0.0).swapaxes(1, 2)

        factor = qr_factor(blocks())
        lengths = column_norms(factor)
        # The ridge picks one answer where columns coincide, and is too small to move any other.
        ridge = np.broadcast_to(_RIDGE * np.eye(factor.shape[1]), factor.shape)
        factor = qr_factor([factor / lengths[:, None, :], ridge])
        solution = np.linalg.solve(factor[:, :-1, :-1], factor[:, :-1, -1:])[..., 0]
        origin[:, linear] += solved * solution * lengths[:, -1:] / lengths[:, :-1]
        return origin


def separable(objective: RowObjective, distribution: Distribution, linear: Array, *, exact: bool) -> Separable:
    """The objective itself if that is `exact`. Otherwise weighted least squares on rough locations, as a start."""
    predictor, observed, weights, space = objective.predictor, objective.observed, objective.weights, objective.space
    if exact:
        return Separable(predictor, objective.density, observed, weights, space, objective.constraints, linear)
    working = Observed(distribution.rough_location(observed), observed.trials)
    return Separable(predictor, WorkingSquares(distribution), working, weights, replace(space, barrier=0.0), (), linear)


def _constant_sd(tape: Tape) -> Sd | None:
    graph, (location, sd) = tape.graph, tape.outputs[:2]
    factors = graph.flattened(sd, "*")
    if len(varying := [node for node in factors if graph.needs[node]]) != 1 or factors.pop(varying[0]) != 1:
        return None
    *outer, core = graph.descent(varying[0])
    functions = tuple(graph.operations[node] for node in outer)
    invertible = all(OPERATIONS[name].inverse for name in functions)
    if core not in graph.inputs or graph.needs[location] & graph.needs[core] or not invertible:
        return None
    return Sd(graph.inputs.index(core), functions, tuple(factors.items()))
