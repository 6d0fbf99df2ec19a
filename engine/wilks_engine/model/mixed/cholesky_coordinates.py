"""Minimises and classifies with each covariance matrix as a Cholesky factor, and reports in SDs and correlations.

A factor whose entries may take either sign has no bounds. A singular matrix is then an ordinary optimum, to which
Newton's method converges fast, or else a saddle, which it leaves. Each factor is taken along its matrix's own
eigenvectors, largest first, so that what vanishes is a whole column at the end.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.linear_algebra import norms
from wilks_engine.model.mixed.covariances import Covariances, Entries
from wilks_engine.model.mixed.curvature import natural_factor
from wilks_engine.model.mixed.identifiability import redundant
from wilks_engine.model.mixed.integrated import Integrated, Memory
from wilks_engine.optimise.minimise import Minimum, minimise
from wilks_engine.optimise.newton import Settings
from wilks_engine.optimise.recession import INFINITE, ON_BOUND, REGULAR, UNDETERMINED, Classified, Ordinary, classify
from wilks_engine.tolerances import CONVERGED

_ROUGH = Settings(100 * CONVERGED, iterations=15, exact=True, remedies=False)
"""The stand-in for the Hessian leads so near the optimum that one Hessian is usually enough."""
_FINAL = Settings(exact=True, iterations=30)
_VANISHED = 1e-4
"""A column of a factor that is within so many standard errors of 0 is 0. A fit stops within 3e-5."""
_LIFT = 0.3
"""A column that starts at 0 has no slope, so it starts at this share of a group's standard error."""
_FLAT = 1e-3
"""Differences can give an exact ridge about a tenth of this curvature, so below it the model's form is asked."""
_NO_SHARE = 1e-7
"""An SD below this share of what its block's largest would give it is rounding error."""


@dataclass
class _Chart:
    """Some members of a batch, whose blocks are factored where all their coefficients are free and unbounded."""

    original: Integrated
    objective: Integrated
    theta: Array
    entries: Entries
    factored: Array
    places: Array
    """Of the factors' coefficients."""

    @classmethod
    def at(cls, original: Integrated, theta: Array, factored: Array) -> "_Chart":
        places, space = original.covariances.entries.places[factored], original.space
        lower, upper = space.lower.copy(), space.upper.copy()
        lower[places], upper[places] = -np.inf, np.inf
        original.memory.copy_to(memory := Memory(), zip(original.keys(len(theta)), range(len(theta)), strict=True))
        objective = Integrated(
            original.integrand,
            original.covariances,
            replace(space, lower=lower, upper=upper),
            memory,
            np.arange(len(theta)),
            False,
        )
        chart = cls(original, objective, theta.copy(), original.covariances.entries, factored, places)
        chart.turn()
        return chart

    def turn(self) -> None:
        """Takes each factor along the eigenvectors that its matrix now has."""
        if not len(self.places):
            return
        entries, factored, blocks = self.entries, self.factored, self.objective.integrand.design.blocks
        covariance = entries.matrix(self.objective.point(self.theta)[1])
        bases, factor = np.zeros((2, *covariance.shape))
        for block in (blocks[at] for at in {*entries.blocks[factored].tolist()}):
            sizes, vectors = np.linalg.eigh(covariance[:, block, block])
            bases[:, block, block] = vectors[..., ::-1]
            factor[:, block, block] = np.sqrt(np.maximum(sizes[:, None, ::-1], 0.0)) * np.eye(sizes.shape[1])
        self.theta[:, self.places] = factor[:, entries.rows[factored], entries.columns[factored]]
        # An entry below the diagonal starts at 0, and has the scale of its block.
        least = np.zeros(self.theta.shape[1])
        least[self.places] = (factor[:, entries.rows, entries.columns] @ entries.same_block).min(axis=0)[factored]
        space = replace(self.objective.space, least_sizes=least)
        self.objective = replace(self.objective, covariances=Covariances(entries, factored, bases), space=space)

    def lift(self) -> None:
        """Moves each singular matrix off its boundary."""
        entries, factored = self.entries, self.factored
        places, columns = entries.places[own := factored & entries.diagonal], entries.columns[own]
        largest = (self.theta[:, None, places] * entries.same_block[np.ix_(own, own)]).max(axis=2, initial=1.0 / 2**40)
        if np.any(flat := self.theta[:, places] < np.sqrt(_NO_SHARE) * largest):
            scales = [_sampling_errors(part, theta) for part, theta in self.objective.parts(self.theta)]
            self.theta[:, places] += flat * _LIFT * np.concatenate(scales)[:, columns]

    def reported(self, theta: Array, root_diagonal: Array, converged: Array) -> tuple[Array, Array]:
        """In SDs and correlations; and which entries of the factors have vanished."""
        entries, factored, bases, found = self.entries, self.factored, self.objective.covariances.bases, theta.copy()
        self.objective.memory.copy_to(self.original.memory, enumerate(self.original.keys(len(theta))))
        if bases is None:
            return found, np.zeros((len(theta), len(factored)), bool)
        values = entries.values(theta) * factored
        distances = np.zeros(values.shape)
        distances[:, factored] = np.abs(theta * root_diagonal)[:, self.places]
        vanished = (
            ~((distances > _VANISHED) @ (entries.columns[:, None] == entries.columns)) & factored & converged[:, None]
        )
        spherical = bases @ entries.lower(values * ~vanished)
        factor = (inverse := np.linalg.inv(entries.whitening)) @ spherical
        factor *= norms(factor)[..., None] > _NO_SHARE * (np.abs(inverse) @ norms(spherical)[..., None]) / len(inverse)
        standard = entries.standardised(factor @ factor.swapaxes(1, 2))
        single = ((entries.diagonal & ~vanished) * 1.0 @ entries.same_block == 1) & ~entries.diagonal
        found[:, self.places] = np.where(single, np.rint(standard), standard)[:, factored]
        return found, vanished

    def has_faint_entry(self, end: Minimum) -> Array:
        """Whether a factor has an entry that could double, or grow from 0 to its block's scale, at little cost."""
        scales, diagonal = self.objective.space.least_sizes, self.entries.diagonal[self.factored]
        sizes = np.where(diagonal, np.abs(end.theta[:, self.places]), 0.0 if scales is None else scales[self.places])
        return np.asarray(np.any(sizes * end.root_diagonal[:, self.places] < 1, axis=1))

    def jacobian(self, theta: Array, reported: Array) -> Array:
        """The derivatives of the SDs and correlations with respect to the factors' entries."""
        entries, factored, covariances = self.entries, self.factored, self.objective.covariances
        values, standard = entries.values(theta), entries.values(reported)
        changes = np.linalg.solve(entries.mixing, covariances.derivatives(values, 0 * values)[0])
        sds = np.where(standard > 0, standard, np.inf)[:, entries.diagonal, None]
        by_sd, rows, columns = changes[:, entries.diagonal] / (2 * sds), entries.rows, entries.columns
        relative = by_sd / sds
        by_correlation = changes / sds[:, rows] / sds[:, columns] - standard[..., None] * (
            relative[:, rows] + relative[:, columns]
        )
        found = np.where(entries.diagonal[:, None], by_sd[:, rows], by_correlation)
        return np.asarray(found[:, factored][:, :, factored])

    def ordinary(self, usual: Ordinary) -> Ordinary:
        """What is usual for its coefficients, from what is for the original's."""
        entries, factored = self.entries, self.factored
        centre, scale = usual.centre.copy(), usual.scale.copy()
        variances = self.original.point(usual.centre[None])[1][0] * entries.diagonal
        centre[self.places], scale[self.places] = 0.0, np.sqrt(variances @ entries.same_block)[factored]

        def ridge() -> Array:
            found: Array = usual.ridge().copy()
            found[self.places] = found[self.places] @ entries.same_block[np.ix_(factored, factored)]
            return found

        return Ordinary(centre, scale, ridge)


def _sampling_errors(objective: Integrated, theta: Array) -> Array:
    return norms(natural_factor(objective.integrand.design, objective.modes(theta)[1]), -2)


def _charts(objective: Integrated, theta: Array, free: Array) -> Iterator[tuple[Array, _Chart]]:
    """One for each set of members that can factor the same blocks."""
    entries, space = objective.covariances.entries, objective.space
    places, own = entries.places[entries.estimated], entries.diagonal[entries.estimated]
    unbounded = (space.lower[places] <= own - 1.0) & (space.upper[places] >= np.where(own, np.inf, 1.0))
    held = np.ones((len(theta), len(entries.places)), bool)
    held[:, entries.estimated] = ~(free[:, places] & unbounded)
    factored, left = ~entries.in_blocks_with(held), np.ones(len(theta), bool)
    while left.any():
        members = np.flatnonzero((factored == factored[np.argmax(left)]).all(axis=1))
        left[members] = False
        part = objective if len(members) == len(theta) else objective.select(members)
        yield members, _Chart.at(part, theta[members], factored[members[0]])


def minimum(objective: Integrated, start: Array, free: Array, settings: Settings) -> Minimum:
    """As `minimise`. The derivatives that it gives for the coefficients of a factored block are the factor's."""
    parts = []
    for members, chart in _charts(objective, start, free):
        chart.lift()
        rough = replace(_ROUGH, damping=settings.damping) if settings.remedies else replace(settings, exact=True)
        found = minimise(replace(chart.objective, rough=True), chart.theta, free[members], rough)
        if settings.remedies:
            chart.theta = found.theta
            chart.turn()
            found = minimise(chart.objective, chart.theta, free[members], replace(settings, exact=True, damping=0.0))
        found.theta = chart.reported(found.theta, found.root_diagonal, found.converged)[0]
        parts.append((members, found))
    return Minimum.in_order(parts)


def classified(objective: Integrated, end: Minimum, free: Array, ordinary: Callable[[], Ordinary]) -> Classified:
    """As `classify`. An SD of 0 is on a bound, and so are the correlations of a singular matrix."""
    return Classified.in_order(
        [(at, _classified(chart, free[at], ordinary)) for at, chart in _charts(objective, end.theta, free)]
    )


def _classified(chart: _Chart, free: Array, ordinary: Callable[[], Ordinary]) -> Classified:
    objective, places, entries, factored = chart.objective, chart.places, chart.entries, chart.factored
    end, moving = minimise(objective, chart.theta, free, _FINAL), free.copy()
    # Quadrature's own error gives a ridge some curvature.
    flat = ~end.converged | (end.least_curvature < _FLAT) | chart.has_faint_entry(end) | (objective.integrand.order > 1)
    if flat.any() and ordinary().ridge()[entries.places[entries.estimated]].any():
        # A ridge among covariances is bent, and ends at a singular matrix, so it cannot be followed like a valley.
        for member in np.flatnonzero(flat & (end.value < np.inf))[:, None]:
            moving[member] &= ~redundant(objective.select(member), end.theta[member], free[member[0]])
        end = minimise(objective, end.theta, moving, _FINAL)
    found = classify(objective, end, moving, lambda: chart.ordinary(ordinary()))
    theta, root = found.theta, found.covariance_root
    found.theta, vanished = chart.reported(theta, end.root_diagonal, found.converged)
    if len(places):
        standard, kinds = entries.values(found.theta), entries.values(found.kinds)
        sds = standard[:, entries.diagonal]
        idle = (sds[:, entries.rows] == 0) | (sds[:, entries.columns] == 0)
        singular = (vanished * 1.0 - idle) * entries.diagonal @ entries.same_block > 0
        infinite, loose = (entries.in_blocks_with(kinds == kind) for kind in (INFINITE, UNDETERMINED))
        kinds = np.where(
            entries.diagonal,
            np.select([infinite, loose, idle], [INFINITE, UNDETERMINED, ON_BOUND], REGULAR),
            np.select([infinite | loose | idle, singular], [UNDETERMINED, ON_BOUND], REGULAR),
        )
        found.kinds[:, places], found.mirrored[:, places] = kinds[:, factored], found.theta[:, places]
        found.limits[:, places] = np.where(kinds == INFINITE, np.inf, standard)[:, factored]
        root[:, places] = chart.jacobian(theta, found.theta) @ (root[:, places] * ~vanished[:, factored, None])
    if np.any(flat := found.converged & (flat | ~found.regular())):
        found.kinds[flat[:, None] & free & ordinary().ridge()] = UNDETERMINED
    return found
