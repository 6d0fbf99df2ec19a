"""One row's term of an objective, and its derivatives back from the density to each parameter's linear predictor.

All of it is elementwise, so it runs on arrays, and on the symbols that `row_programs.py` records for the kernel.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Values
from wilks_engine.formula.graph import ONE, ZERO
from wilks_engine.formula.tape import TapeCode
from wilks_engine.model.constraints import Constraint, log_barrier
from wilks_engine.numerics.jets import Terms


class Nodes(NamedTuple):
    """What a tape has computed. Each output is f(core)."""

    code: TapeCode
    values: dict[int, Values]
    absorbing: bool
    """Whether a core's derivatives count as 0 wherever f′ is."""

    @property
    def outputs(self) -> list[Values]:
        """The distribution's arguments, then any bounded submodels, then any complement of a probability."""
        return [self.values[node] for node in self.code.outputs]

    def link(self, output: int) -> Values:
        """f′."""
        return self._known(next(slope for j, slope, _ in self.code.links if j == output))

    def entry(self, output: int, node: int) -> Values:
        """One derivative of an output's core."""
        return np.where(self.link(output) == 0, 0.0, self._known(node)) if self.absorbing else self._known(node)

    def _known(self, node: int) -> Values:
        return 1.0 if node == ONE else self.values[node]


class Slopes(NamedTuple):
    """First derivatives, and the lower triangle of the second. Those that are always 0 are left out."""

    first: dict[int, Values]
    second: dict[tuple[int, int], Values]


class RowTerm(NamedTuple):
    """weight × (barrier − log density), or +∞ where a constraint is broken."""

    nodes: Nodes
    weights: Values | None
    constraints: Sequence[Constraint]
    barrier: float

    def value(self, log_density: Values) -> Values:
        """The term itself."""
        outputs, value = self.nodes.outputs, -log_density
        for barrier, _, _ in log_barrier(self.constraints, outputs, self.barrier).values():
            value = value + barrier
        for constraint in self.constraints:
            for _, gap in constraint.gaps(outputs):
                value = np.where(gap >= 0, value, np.inf)
        return self.weighted(value)

    def weighted(self, value: Values) -> Values:
        """A row of weight 0 counts for nothing, even where it is undefined, as one that is held out may be."""
        return value if self.weights is None else np.where(self.weights > 0, value * self.weights, 0.0)

    def by_core(self, terms: Terms, information: Sequence[Values] | None) -> Slopes:
        """With respect to the cores of the outputs. Given any `information`, links count as straight.

        It stands in for the Hessian, unless it is empty.
        """
        nodes, moving = self.nodes, sorted({j for j, _, _ in self.nodes.code.first})
        scored = [j for j in moving if j < len(terms.score)]
        first = {j: -terms.score[j] for j in scored}
        if not information:
            second = {(j, k): -terms.hessian[j][k] for j in scored for k in scored if k <= j}
        else:
            second = {(j, j): information[j] for j in scored}
        for j, (_, slope, curved) in log_barrier(self.constraints, nodes.outputs, self.barrier).items():
            if j in moving:
                first[j], second[j, j] = first.get(j, 0.0) + slope, second.get((j, j), 0.0) + curved
        second = {(j, k): value * nodes.link(j) * nodes.link(k) for (j, k), value in second.items()}
        for j, _, curvature in nodes.code.links if information is None else ():
            if j in first and curvature != ZERO:
                second[j, j] = second[j, j] + first[j] * nodes.values[curvature]
        return Slopes(
            {j: self.weighted(value * nodes.link(j)) for j, value in first.items()},
            {pair: self.weighted(value) for pair, value in second.items()},
        )

    def by_parameter(self, terms: Terms, information: Sequence[Values] | None) -> Slopes:
        """With J the cores' Jacobian, and s and W the derivatives `by_core`: Jᵀs, and JᵀWJ + Σ s ∇J if exact."""
        nodes, (slopes, weights) = self.nodes, self.by_core(terms, information)
        jacobian = [(j, a, nodes.entry(j, node)) for j, a, node in nodes.code.first if j in slopes]
        first, second, weighted = dict[int, Values](), dict[tuple[int, int], Values](), dict[tuple[int, int], Values]()
        for j, a, entry in jacobian:
            first[a] = first.get(a, 0.0) + slopes[j] * entry
            for k in slopes:
                if (pair := (max(j, k), min(j, k))) in weights:
                    weighted[a, k] = weighted.get((a, k), 0.0) + entry * weights[pair]
        for (a, k), left in weighted.items():
            for b, entry in ((b, entry) for j, b, entry in jacobian if j == k and b <= a):
                second[a, b] = second.get((a, b), 0.0) + left * entry
        for j, b, a, node in nodes.code.second if information is None else ():
            if j in slopes:
                second[a, b] = second.get((a, b), 0.0) + slopes[j] * nodes.entry(j, node)
        return Slopes(first, second)
