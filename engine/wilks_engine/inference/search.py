"""The global search, for a model that may have several optima."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.model.likelihood import Likelihood
from wilks_engine.optimise.minimise import Minimum, minimise
from wilks_engine.optimise.newton import Settings
from wilks_engine.optimise.objective import Objective
from wilks_engine.tolerances import IMPROVEMENT, SAME_OPTIMUM

SEED = 1938
"""The search is random but always the same, so a fit repeats exactly."""
_SAMPLE_UNITS = 1_000
_ROUNDS = ((16, 15), (24, 15), (64, 40), (96, 40))
"""How many starts a round follows, and for how many steps, with 1, 2, 3 and more coefficients to search for."""
_BRIEF = 6
_ROUND_ROWS = 100
"""With more rows than this the rounds are smaller, by the root of the ratio."""
_MOST_ROUNDS = 8
_SECOND_CHANCES = 8
"""The best of the starts that were still on their way are followed as far again."""
_DRAWN = 4
"""So many starts are drawn and screened for each that is followed."""
SCOUTING = Settings(SAME_OPTIMUM / 100, iterations=40, damping=1e-3, project=True, remedies=False)


def screening_sample(likelihood: Likelihood) -> Likelihood:
    """Enough of a large dataset to tell good starts from bad."""
    size = max(_SAMPLE_UNITS, 10 * likelihood.space.size)
    if likelihood.rows <= 2 * size:
        return likelihood
    # Linear predictors show in any rows. A curve's bend, or a small component, may show in only a few.
    plain = (
        not likelihood.structure.curved
        and likelihood.distribution.discrete
        and not likelihood.distribution.has_like_components
    )
    return likelihood.sample(max(size // 2, 20 * likelihood.space.size) if plain else size, np.random.default_rng(SEED))


def explore(sample: Likelihood, *, brief: bool = False) -> Minimum:
    """Where a limited number of steps leads from many random starts.

    Starts are followed in rounds. One is enough if it shows a single wide basin. Otherwise rounds go on, half of each
    made by changing parts of the best so far, until the best has stood for two of them and been reached three times.
    A `brief` search has one small round.
    """
    rng, structure = np.random.default_rng(SEED), sample.structure
    searched = ~structure.linear & ~(structure.separable & ~structure.enters[0])
    size, steps = _ROUNDS[int(np.clip(searched.sum(), 1, len(_ROUNDS))) - 1]
    size = max(int(size * min(np.sqrt(_ROUND_ROWS / sample.rows), 1.0)), _ROUNDS[0][0])
    size = _BRIEF if brief else size
    # Least squares has a closed form for linear coefficients, and needs no start at which every mean is in range.
    helps = not (structure.separable or structure.linear_predictor) and (structure.linear.any() or searched.sum() > 2)

    def followed(starts: Array) -> Minimum:
        chosen = promising(sample, starts, size // 2 if helps else size, rng)
        if helps:
            stand_in = sample.least_squares()
            rough = scout(stand_in, promising(sample, starts, size, rng, value=stand_in.value), steps)
            chosen = np.vstack([chosen, rough.theta[[group[0] for group in equal_values(rough.value)[: size // 2]]]])
        return scout(sample, chosen, steps)

    ends, stood = followed(first := sample.starts(_DRAWN * size, rng)), 0
    hits, settled = ends.value < ends.value.min() + SAME_OPTIMUM, ends.settled()
    single = brief or np.mean(hits & settled) >= (0.7 if np.any(settled & ~hits) else 0.4)
    for _ in range(0 if single else _MOST_ROUNDS - 1):
        best, starts = ends.value.min(), sample.starts(_DRAWN * size, rng)
        if best < np.inf:
            starts[1::2] = crossed_with(ends.theta[np.argmin(ends.value)], starts[1::2], ~structure.linear, rng)
        ends = Minimum.joined([ends, followed(sample.space.clip(starts))])
        stood = 0 if ends.value.min() < best - 10 * IMPROVEMENT else stood + 1
        if stood >= 2 and np.count_nonzero(ends.value < ends.value.min() + 10 * IMPROVEMENT) >= 3:
            break
    leaders = np.vstack([ends.theta[[np.argmin(ends.value)]], first[np.argsort(sample.value(first))[:2]]])
    stalled = [] if single else [group[0] for group in equal_values(ends.value) if not ends.converged[group].any()]
    further = np.vstack([sample.starts_from(leaders, rng), ends.theta[stalled[:_SECOND_CHANCES]]])
    return Minimum.joined([ends, scout(sample, further)]) if len(further) else ends


def equal_values(values: Array) -> list[Array]:
    """The members with finite values, in groups that found one value, best first."""
    order = np.argsort(values)[: np.count_nonzero(values < np.inf)]
    return [group for group in np.split(order, np.flatnonzero(np.diff(values[order]) > SAME_OPTIMUM) + 1) if len(group)]


def scout(objective: Objective, starts: Array, steps: int = SCOUTING.iterations) -> Minimum:
    """A limited number of damped steps from each start. With no start, it gives one member of infinite value."""
    starts = starts if len(starts) else np.full((1, objective.space.size), np.nan)
    return minimise(objective, starts, None, replace(SCOUTING, iterations=steps))


def screened(
    likelihood: Likelihood, starts: Array, value: Callable[[Array], Array] | None = None, free: Array | bool = True
) -> tuple[Array, Array]:
    """Each start, or else it with its `free` linear coefficients fitted, whichever is better; and the `value` there."""
    fitted, value = likelihood.guess_linear(starts, np.broadcast_to(free, starts.shape)), value or likelihood.value
    before, after = value(starts), value(fitted)
    return np.where((after < before)[:, None], fitted, starts), np.minimum(before, after)


def promising(
    likelihood: Likelihood,
    starts: Array,
    keep: int,
    rng: np.random.Generator,
    free: Array | bool = True,
    value: Callable[[Array], Array] | None = None,
) -> Array:
    """A third are the best of the starts, and the rest are any that are valid.

    The best tend to be flat curves in one wide basin, while a start with the right shape can fit badly at first.
    """
    starts, values = screened(likelihood, starts, value, free)
    distinct, order = np.unique(values, return_index=True)
    order, best = order[distinct < np.inf], -(-keep // 3)
    return np.asarray(starts[np.r_[order[:best], rng.permutation(order[best:])[: keep - best]]])


def crossed_with(best: Array, fresh: Array, searched: Array, rng: np.random.Generator) -> Array:
    """The best point, with a run of one to three of its `searched` coefficients taken from each fresh start.

    In a third, they are its own made larger or smaller, which turns a smooth rise into a step, say.
    """
    places = np.arange(count := int(searched.sum()))
    first, length = rng.integers(max(count, 1), size=(len(fresh), 1)), rng.integers(1, 4, (len(fresh), 1))
    changed = np.zeros(fresh.shape, bool)
    changed[:, searched] = (places >= first) & (places < first + length)
    scaled = best * 100 ** rng.uniform(-0.5, 1, fresh.shape)
    return np.where(changed, np.where(np.arange(len(fresh))[:, None] % 3 == 2, scaled, fresh), best)
