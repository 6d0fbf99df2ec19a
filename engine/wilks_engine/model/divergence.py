"""How far a model's distributions are from given ones, as an objective. It is 0 where the model reproduces them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import MEANINGLESS, REAL, Density, Distribution
from wilks_engine.distributions.observed import Observed
from wilks_engine.model.row_objective import RowObjective
from wilks_engine.numerics.jets import Terms

_WEIGHTS = (0.01, 1e6)
"""On a log or logit scale a row's information is held within these, so that no row is lost or outweighs the rest."""


def divergence(
    model: RowObjective, distribution: Distribution, targets: list[list[Array | None]], scale: float
) -> RowObjective:
    """scale × ½ Σ I (link(argument) − link(target))², with I the information: about the Kullback–Leibler divergence.

    There is one member for each list of target arguments. A target of None leaves its argument free.
    """
    domains = list(distribution.arguments.values())
    y = np.zeros((2 * len(domains), len(targets), model.rows))
    for member, wanted in enumerate(targets):
        wanted = [None if target is MEANINGLESS else target for target in wanted]
        args = [
            domain.inverse(0.0) if target is None else target for target, domain in zip(wanted, domains, strict=True)
        ]
        information = distribution.information(model.observed, [*args, 1 - args[0]])
        for j, (target, domain) in enumerate(zip(wanted, domains, strict=True)):
            if target is not None:
                weight = information[j] / domain.link_slope(target) ** 2
                y[j, member] = target
                y[len(domains) + j, member] = (
                    weight if domain is REAL else np.fmin(np.fmax(weight, _WEIGHTS[0]), _WEIGHTS[1])
                )
    y[len(domains) :] *= scale
    return RowObjective(model.predictor, _SquaredGaps(distribution), Observed(y), None, model.space, model.constraints)


@dataclass(frozen=True)
class _SquaredGaps(Density):
    """−½ Σ weight (link(argument) − link(target))². `y` holds the targets and then the weights of each member."""

    distribution: Distribution

    def terms(self, observed: Observed, args: Sequence[Values], derivatives: bool) -> Terms:
        parts = self._parts(observed, args)
        value = -0.5 * sum(weight * gap * gap for gap, _, weight in parts)
        if not derivatives:
            return Terms(value)
        # The Gauss–Newton matrix, which is the Hessian where the gaps are 0.
        hessian = [[*[0.0] * j, -weight * slope * slope] for j, (_, slope, weight) in enumerate(parts)]
        return Terms(value, [-weight * gap * slope for gap, slope, weight in parts], hessian)

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        return [weight * slope * slope for _, slope, weight in self._parts(observed, args)]

    def _parts(self, observed: Observed, args: Sequence[Values]) -> list[tuple[Values, Values, Values]]:
        """Each argument's gap, the slope of that, and its weight. A target on the edge has no link to be put on."""
        parts = []
        for j, domain in enumerate(domains := self.distribution.arguments.values()):
            target, weight = observed.y[j], observed.y[len(domains) + j]
            linked = domain.link(target)
            inside = np.isfinite(linked)
            gap = np.where(inside, domain.link(args[j]) - linked, np.where(args[j] == target, 0.0, args[j] - target))
            parts.append((gap, np.where(inside, domain.link_slope(args[j] * 1.0), 1.0), weight))
        return parts
