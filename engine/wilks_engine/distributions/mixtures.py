"""Finite mixtures of any distributions."""

from collections.abc import Callable, Hashable, Sequence
from itertools import accumulate, permutations

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import MEANINGLESS, PROBABILITY, REAL, Composed, Distribution, Domain
from wilks_engine.distributions.observed import Observed
from wilks_engine.distributions.wrappers import special_cases_within
from wilks_engine.numerics.jets import log_mix, value_of
from wilks_engine.numerics.saddle_point import SMALL
from wilks_engine.phrases import listed
from wilks_engine.tolerances import EPSILON

_SPLITS = 12
"""How many ways of dealing the data among the components the starts are drawn from."""
_MOST_CASES = 12


class Mixture(Composed, Distribution):
    """Σ wₖ fₖ(y). After the components' arguments comes each one's share of what those before it leave.

    Any shares between 0 and 1 give weights that sum to 1. The components are all discrete, or all continuous.
    """

    multimodal = True

    def __init__(self, *members: Distribution) -> None:
        self.members, first = members, members[0]
        self.name = f"mixture of {listed(member.name for member in members)}"
        self.arguments = {f"{name}{k}": d for k, each in enumerate(members, 1) for name, d in each.arguments.items()}
        self.arguments |= {f"share {k}": PROBABILITY for k in range(1, len(members))}
        self.support = " or ".join(dict.fromkeys(member.support for member in members))
        self.lowest, self.highest = min(each.lowest for each in members), max(each.highest for each in members)
        self.discrete, self.has_trials, self.has_location = first.discrete, first.has_trials, False
        self.has_atom, self.redundant = any(m.has_atom for m in members), any(m.redundant for m in members)
        self.traceable, self.tails_traceable = (
            all(m.traceable for m in members),
            all(m.tails_traceable for m in members),
        )
        self._starts = [0, *accumulate(len(member.arguments) for member in members)]
        self._alike, self.has_like_components = len(set(members)) == 1, len(set(members)) < len(members)

    def parts(self) -> tuple[Hashable, ...]:
        return self.members

    def split(self, args: Sequence[Values]) -> tuple[list[list[Values]], list[Values]]:
        """Each component's arguments, and the shares."""
        own = [list(args[start:stop]) for start, stop in zip(self._starts, self._starts[1:], strict=False)]
        own = [[*each, 1 - value_of(each[0])] for each in own] if self.has_trials else own
        return own, list(args[self._starts[-1] : len(self.arguments)])

    def weights(self, args: Sequence[Values]) -> list[Values]:
        """Of every component."""
        found, left = list[Values](), 1.0
        for share in self.split(args)[1]:
            found, left = [*found, left * share], left * (1 - share)
        return [*found, left]

    def log_term(self, observed: Observed, args: Sequence[Values]) -> Values:
        return self._mixed(self._log_terms(observed, args), args)

    def constant(self, observed: Observed) -> Values:
        return self.members[0].constant(observed) if self._alike else 0.0

    def components(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        parts = zip(self.weights(args), self._log_terms(observed, args), strict=True)
        return [np.log(weight) + term + self.constant(observed) for weight, term in parts]

    def information(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        """As if each row's component were known."""
        (own, shares), weights = self.split(args), self.weights(args)
        parts = zip(self.members, own, weights, strict=True)
        found = [
            np.maximum(w, EPSILON) * each for member, inner, w in parts for each in member.information(observed, inner)
        ]
        return found + [sum(weights[k:]) / np.maximum(v * (1 - v), 1e-3) + SMALL for k, v in enumerate(shares)]

    def supports(self, observed: Observed) -> Array:
        return np.asarray(np.any([member.supports(observed) for member in self.members], axis=0))

    def rough_location(self, observed: Observed) -> Array:
        return np.asarray(np.nan_to_num(self.members[0].rough_location(observed), posinf=0.0, neginf=0.0))

    def scattered(self, observed: Observed, count: int, rng: np.random.Generator) -> list[Array]:
        """Each component is guessed from some of the data: a run of the sorted values, or those at some distance."""
        if len(observed.y) > 1000:
            observed = observed.take(rng.choice(len(observed.y), 1000))
        y, size, drawn = observed.y / (1.0 if observed.trials is None else observed.trials + 1), len(self.members), []
        for split in range(min(count, _SPLITS)):
            order = np.argsort(np.abs(y - np.median(y)) if split % 4 == 3 else y)
            sizes = rng.dirichlet(np.ones(size)) + 0.03 if split else np.ones(size)
            cuts = np.cumsum(sizes / sizes.sum()) * len(y)
            places = rng.permutation(size) if split % 2 else np.arange(size)
            runs = [order[int(np.r_[0, cuts][at]) : max(int(cuts[at]), int(np.r_[0, cuts][at]) + 2)] for at in places]
            own = [
                x for member, run in zip(self.members, runs, strict=True) for x in _rough(member, observed, run, rng)
            ]
            drawn.append([*own, *(sizes[places] / np.cumsum(sizes[places][::-1])[::-1])[:-1]])
        chosen, noise = (
            np.array(drawn)[np.arange(count) % len(drawn)].T,
            rng.standard_normal((len(self.arguments), count)),
        )
        # Each argument is jostled on its link's scale, by a share of how much the splits make it vary.
        linked = [domain.link(values) for domain, values in zip(self.arguments.values(), chosen, strict=True)]
        noise *= 0.3 * np.nan_to_num(np.std(linked, axis=1, keepdims=True)) * (np.arange(count) >= len(drawn))
        return [domain.inverse(x + e) for domain, x, e in zip(self.arguments.values(), linked, noise, strict=True)]

    @property
    def mean_range(self) -> Domain:
        ranges = {(member.mean_range.lower, member.mean_range.upper) for member in self.members}
        return self.members[0].mean_range if len(ranges) == 1 else REAL

    def spread(self, args: Sequence[Values]) -> Values:
        parts = zip(self.members, self.split(args)[0], strict=True)
        return np.fmin.reduce(np.broadcast_arrays(*(member.spread(inner) for member, inner in parts)))

    def peaks(self, args: Sequence[Values], trials: Values) -> list[Values]:
        parts = zip(self.members, self.split(args)[0], strict=True)
        return [y for member, inner in parts for y in member.peaks(inner, trials) or [member.mean(inner, trials)]]

    def check(self, observed: Observed, args: Sequence[Array]) -> None:
        for member, inner in zip(self.members, self.split(args)[0], strict=True):
            member.check(observed, inner)

    def tail(self, observed: Observed, args: Sequence[Values], upper: bool) -> Values:
        parts = zip(self.members, self.split(args)[0], strict=True)
        return self._mixed(
            [member.log_tail(observed.y, observed.trials, inner, upper) for member, inner in parts], args
        )

    def mean(self, args: Sequence[Values], trials: Values) -> Values:
        parts = zip(self.weights(args), self.members, self.split(args)[0], strict=True)
        return sum(weight * member.mean(inner, trials) for weight, member, inner in parts)

    def variance(self, args: Sequence[Values], trials: Values) -> Values:
        mean, parts = self.mean(args, trials), zip(self.weights(args), self.members, self.split(args)[0], strict=True)
        return sum(w * (each.variance(own, trials) + (each.mean(own, trials) - mean) ** 2) for w, each, own in parts)

    def draw(self, args: Sequence[Array], trials: Values, rng: np.random.Generator) -> Array:
        own, shares = self.split(args)
        found = self.members[-1].draw(own[-1], trials, rng)
        for member, inner, share in reversed(list(zip(self.members, own, shares, strict=False))):
            found = np.where(rng.random(share.shape) < share, member.draw(inner, trials, rng), found)
        return found

    def with_leaves(
        self, change: Callable[[Distribution, Sequence[Values]], Distribution], args: Sequence[Values]
    ) -> Distribution:
        parts = zip(self.members, self.split(args)[0], strict=True)
        return Mixture(*(member.with_leaves(change, inner) for member, inner in parts))

    def in_order(self, args: Sequence[Array], trials: Values, like: Sequence[Array] | None) -> list[Array]:
        own, weights, members = self.split(args)[0], np.array(self.weights(args)), np.arange(len(args[0]))
        sources = np.tile(np.arange(len(own))[:, None], len(members))
        for kind in set(self.members):
            places = np.flatnonzero([member == kind for member in self.members])
            means, spreads = _outlines(kind, [own[at] for at in places], trials)
            if like is None:
                # Components of one mean, or of none, go by their spread.
                order = np.lexsort([spreads.mean(axis=2), means.mean(axis=2)], axis=0)
            else:
                order = _matched(means, spreads, *_outlines(kind, [self.split(like)[0][at] for at in places], trials))
            sources[places] = places[order]
        found = [
            np.array([own[at if self.members[at] == member else k][j] for at in range(len(own))])[sources[k], members]
            for k, member in enumerate(self.members)
            for j in range(len(member.arguments))
        ]
        weights = weights[sources, members]
        return [*found, *(weights / np.maximum(np.cumsum(weights[::-1], axis=0)[::-1], SMALL))[:-1]]

    def special_cases(self, other: Distribution, args: Sequence[Array]) -> list[list[Array | None]]:
        """Each of the other's components is one of these. The rest copy the last, or else have no weight."""
        theirs, (own, weights) = (
            (other.members, (other.split(args)[0], other.weights(args)))
            if isinstance(other, Mixture)
            else ((other,), ([list(args)], [np.ones_like(args[0])]))
        )
        cases = {
            (k, at): found[0]
            for k, member in enumerate(self.members)
            for at, each in enumerate(theirs)
            if (found := special_cases_within(member, each, own[at][: len(each.arguments)]))
        }
        size, found_cases = len(self.members), list[list[Array | None]]()
        copies = [min(k, len(theirs) - 1) for k in range(size)]
        if size > len(theirs) and all(pair in cases for pair in enumerate(copies)):
            shares = [
                *args[len(other.arguments) - len(theirs) + 1 : len(other.arguments)],
                *[MEANINGLESS] * (size - len(theirs)),
            ]
            found_cases.append([*(value for pair in enumerate(copies) for value in cases[pair]), *shares])
        for places in permutations(range(size), len(theirs)):
            if len(found_cases) < _MOST_CASES and all((k, at) in cases for at, k in enumerate(places)):
                given = {k: at for at, k in enumerate(places)}
                values = [
                    cases[k, given[k]] if k in given else [MEANINGLESS] * len(m.arguments)
                    for k, m in enumerate(self.members)
                ]
                parts = [weights[given[k]] if k in given else 0 * args[0] for k in range(size)]
                shares = [parts[k] / sum(parts[k:]) if k <= max(places) else MEANINGLESS for k in range(size - 1)]
                found_cases.append([*(value for each in values for value in each), *shares])
        return found_cases

    def _log_terms(self, observed: Observed, args: Sequence[Values]) -> list[Values]:
        found, y = [], observed.y
        for member, inner in zip(self.members, self.split(args)[0], strict=True):
            term = member.log_term(observed, inner)
            if not self._alike:
                # Beside an atom, a density counts for nothing.
                closed = member.discrete or member.supports(Observed(np.full(1, member.lowest)))[0]
                begun = y >= member.lowest if closed else y > member.lowest
                inside = begun & (y < member.highest) & (y != 0 if self.has_atom and not member.has_atom else True)
                term = np.where(inside, term + member.constant(observed), -np.inf)
            found.append(term)
        return found

    def _mixed(self, logs: list[Values], args: Sequence[Values]) -> Values:
        total = logs[-1]
        for share, own in reversed(list(zip(self.split(args)[1], logs, strict=False))):
            total = log_mix(share, own, total)
        return total


def _outlines(kind: Distribution, components: list[list[Values]], trials: Values) -> tuple[Array, Array]:
    """Their means and spreads: (components, members, rows)."""
    means = [kind.mean(own, trials) for own in components]
    spreads = [np.sqrt(kind.variance(own, trials)) if kind.discrete else kind.spread(own) for own in components]
    both = np.nan_to_num(np.broadcast_arrays(*means, *spreads))
    return both[: len(means)], np.maximum(both[len(means) :], SMALL)


def _matched(means: Array, spreads: Array, their_means: Array, their_spreads: Array) -> Array:
    """For each of theirs, which of each member's components it is: by the Bhattacharyya distances of like normals."""
    from scipy.optimize import linear_sum_assignment

    ours, theirs = spreads[None], their_spreads[:, None]
    pooled = np.hypot(ours, theirs)
    apart = np.square((means[None] - their_means[:, None]) / pooled) / 2 + np.log(pooled / ours * pooled / theirs)
    costs = np.nan_to_num(apart.mean(axis=3), nan=1e100).clip(max=1e100)
    return np.array([linear_sum_assignment(cost)[1] for cost in costs.transpose(2, 0, 1)]).T


def _rough(member: Distribution, observed: Observed, rows: Array, rng: np.random.Generator) -> list[float]:
    own = observed.take(rows)
    own = own.take(possible) if (possible := member.supports(own)).any() else observed.take(member.supports(observed))
    if not len(own.y):
        return [np.nan] * len(member.arguments)
    if (drawn := member.scattered(own, 1, rng)) is not None:
        return [float(values[0]) for values in drawn]
    return [float(member.rough_location(own).mean()), *member.rough_others(own)]
