"""Many integrals of exp(f) over a line at once, or sums over the whole numbers, by adaptive panels.

Each `owner` has its own f and its own range. Its peak is found first, and panels widen geometrically from there. Those
with any mass are halved until 16 Gauss–Legendre nodes describe them, so corners and jumps need no special care. For a
sum, a panel of up to 16 numbers is added term by term, and a wider one is integrated only where f is all but level.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial import legendre

from wilks_engine.arrays import Array

Function = Callable[[Array, Array], Array]
"""f at points (panels, nodes), given each panel's owner."""

_SIZE = 16
_NODES, _WEIGHTS = legendre.leggauss(_SIZE)
_TO_SERIES = legendre.legvander(_NODES, _SIZE - 1) * (np.arange(_SIZE) + 0.5)
"""From a panel's weighted values to its Legendre coefficients."""
_RIMS = np.array([-1, 1]) * (1 - 1e-9)
_TO_RIMS = _TO_SERIES @ legendre.legvander(_RIMS, _SIZE - 1).T
_LADDER = 8.0 ** np.arange(-2, 17)
_NEAR, _FAR = 2.0 ** np.arange(5), 4.0 ** np.arange(3, 40)
"""The edges of panels, in widths of the peak."""
_NEGLIGIBLE = -50.0
"""The log share of a panel that is left out. It is this low for the sake of variances."""
_TOLERANCE = 1e-8
"""For the last two coefficients of a panel. The error of a smooth one is nearer their square."""
_NOISE = 1e-5
"""A larger error is never put down to rounding."""
_LEVEL = 1e-3
"""Where f changes by less from one whole number to the next, a sum is its integral to within 5e-8."""
_MOST_ZOOMS, _MOST_HALVINGS, _MOST_PANELS, _MOST_FIRST_PANELS = 14, 45, 2_000, 10


@dataclass(frozen=True)
class Rule:
    """Panels in the order of their owners. Each owner's integral is Σ exp(`log_weights` + f(`nodes`))."""

    count: int
    owners: Array
    ends: Array
    """(panels, 2)."""
    nodes: Array
    log_weights: Array
    values: Array
    """f at the nodes."""
    termwise: Array
    """The panels whose nodes are the terms of a sum."""

    @cached_property
    def log_totals(self) -> Array:
        """Of each owner."""
        terms, top = self.log_weights + self.values, np.full(self.count, -np.inf)
        np.maximum.at(top, self.owners, terms.max(axis=1))
        return np.asarray(top + np.log(self.add(np.exp(terms - np.maximum(self.spread(top), -1e300)))))

    @cached_property
    def shares(self) -> Array:
        """Each node's share of its owner's total."""
        return np.asarray(np.nan_to_num(np.exp(self.log_weights + self.values - self.spread(self.log_totals))))

    def add(self, by_node: Array) -> Array:
        """The sum for each owner."""
        return np.bincount(self.owners, by_node.sum(axis=1), self.count)

    def spread(self, by_owner: Array) -> Array:
        """For each panel."""
        return np.asarray(by_owner[self.owners, None])

    def mean(self, by_node: Array) -> Array:
        """NaN where it rests on panels of all but no mass, as it does when the integral diverges."""
        parts, remote = np.where(self.shares > 0, self.shares * by_node, 0.0), self.shares < np.exp(0.7 * _NEGLIGIBLE)
        settled = self.add(np.abs(parts) * remote) <= 1e-3 * self.add(np.abs(parts))
        return np.where(settled & np.isfinite(self.log_totals), self.add(parts), np.nan)

    def quantiles(self, owners: Array, chances: Array) -> Array:
        """A point for each chance. The panels are in no order, so these serve only for drawing at random."""
        if not len(self.owners):
            return np.full(len(owners), np.nan)
        passed, firsts = np.r_[0.0, np.cumsum(self.shares)], _SIZE * np.searchsorted(self.owners, owners)
        wanted = passed[firsts] + chances * (1 - 1e-10)
        panels, places = np.divmod(
            np.minimum(np.searchsorted(passed, wanted, "right") - 1, self.shares.size - 1), _SIZE
        )
        series = legendre.legint((self.shares[panels] @ _TO_SERIES).T, lbnd=-1)
        within, at = wanted - passed[_SIZE * panels], np.zeros(len(panels))
        for halving in range(1, 1 if self.termwise.all() else 36):
            at += np.where(legendre.legval(at, series, tensor=False) < within, 1.0, -1.0) / 2**halving
        found = self.ends[panels].mean(axis=1) + at * np.diff(self.ends[panels])[:, 0] / 2
        found = np.where(self.termwise[panels], self.nodes[panels, places], found)
        return np.where(np.isfinite(self.log_totals[owners]), found, np.nan)


def rule_for(function: Function, low: Array, high: Array, landmarks: Array, *, whole: bool) -> Rule:
    """From `low` to `high`, which are finite and included. Other peaks lie near each owner's `landmarks`."""
    low, high = low[:, None], high[:, None]

    def f(points: Array, owners: Array) -> Array:
        values = function(points, owners)
        return np.where(values < np.inf, values, -np.inf)

    if whole and (rule := _first_terms(f, low, high, landmarks)):
        return rule
    peak, width = _peak(f, low, high, landmarks, whole)
    owners, ends, level = _first_panels(f, peak, width, low, high, landmarks, whole)
    done, before = [], np.full(len(owners), np.inf)
    for halvings in range(_MOST_HALVINGS + 1):
        nodes, log_weights, termwise = panel_nodes(ends, whole)
        half = np.diff(ends) / 2
        values, at_rims = np.hsplit(f(np.c_[nodes, ends[:, :1] + half * (1 + _RIMS)], owners), [_SIZE])
        masses = np.exp(log_weights + values - level[owners, None])
        # A jump beyond the outermost node shows only in the value at the rim.
        unseen = np.abs(half * np.exp(at_rims - level[owners, None]) - masses @ _TO_RIMS) * (1 - _NODES[-1])
        errors = np.abs(masses @ _TO_SERIES[:, -2:]).sum(axis=1) + unseen.sum(axis=1)
        # Halving halves the error at a jump, and all but ends any other, except that which is rounding.
        pairs = np.tile(errors.reshape(2, -1).min(axis=0), 2) if halvings else errors
        rough = (errors > _TOLERANCE) & ~((pairs > before / 8) & (errors < _NOISE))
        if whole:
            steep = np.nan_to_num(np.abs(np.diff(values)) / np.diff(nodes), posinf=1.0).max(axis=1) > _LEVEL
            rough = ~termwise & (rough | (steep & (masses.sum(axis=1) > _TOLERANCE**2)))
        # Halving is idle where the log is so large that its rounding matters, as in a sum that diverges.
        rough &= np.abs(level[owners]) * np.finfo(float).eps < _LEVEL
        rough &= (halvings < _MOST_HALVINGS) & (np.bincount(owners, minlength=len(low))[owners] < _MOST_PANELS)
        done.append([part[~rough] for part in (owners, ends, nodes, log_weights, values, termwise)])
        if not rough.any():
            break
        before = np.tile(errors[rough], 2)
        middles = np.floor(ends[rough].mean(axis=1)) + 0.5 if whole else ends[rough].mean(axis=1)
        owners, ends = np.tile(owners[rough], 2), np.r_[np.c_[ends[rough, 0], middles], np.c_[middles, ends[rough, 1]]]
    parts = list(map(np.concatenate, zip(*done, strict=True)))
    order = np.argsort(parts[0], kind="stable")
    return Rule(len(low), *(part[order] for part in parts))


def panel_nodes(ends: Array, whole: bool) -> tuple[Array, Array, Array]:
    """The nodes of panels, their log weights, and which are `termwise`. A sum's panels end between whole numbers."""
    half = np.diff(ends) / 2
    nodes, log_weights = ends[:, :1] + half * (1 + _NODES), np.log(half) + np.log(_WEIGHTS)
    if (termwise := whole & (half[:, 0] <= _SIZE / 2)).any():
        terms = ends[termwise, :1] + 0.5 + np.arange(_SIZE)
        nodes[termwise] = np.minimum(terms, ends[termwise, 1:] - 0.5)
        log_weights[termwise] = np.where(terms < ends[termwise, 1:], 0.0, -np.inf)
    return nodes, log_weights, termwise


def _first_terms(f: Function, low: Array, high: Array, landmarks: Array) -> Rule | None:
    """Most counts are small, and then a few panels from the start of each range hold all of its sum."""
    panels = int(np.clip(np.max(landmarks - low, initial=0.0), 0, 1e3) * 2 // _SIZE) + 2
    if panels > _MOST_FIRST_PANELS:
        return None
    starts = (low + _SIZE * np.arange(panels)).reshape(-1, 1)
    owners, terms = np.repeat(np.arange(len(low)), panels), starts + np.arange(_SIZE)
    inside = terms <= high[owners]
    values = f(nodes := np.minimum(terms, high[owners]), owners)
    whole = np.where(inside, values, -np.inf).reshape(len(low), -1)
    if not np.all(
        (whole[:, -2:].max(axis=1) < whole.max(axis=1) + 0.8 * _NEGLIGIBLE) | ~inside[panels - 1 :: panels, -1]
    ):
        return None
    ends, log_weights = starts + np.array([-0.5, _SIZE - 0.5]), np.where(inside, 0.0, -np.inf)
    return Rule(len(low), owners, ends, nodes, log_weights, values, np.ones(len(owners), bool))


def _peak(f: Function, low: Array, high: Array, landmarks: Array, whole: bool) -> tuple[Array, Array]:
    """The best of a coarse grid, closed in on until its neighbours are nearly as high; and how far those are."""
    ladder = _LADDER[2:] if whole else np.r_[-_LADDER, _LADDER]
    grid = np.sort(np.c_[np.tile(np.r_[-np.inf, 0.0, np.inf, ladder], (len(low), 1)), landmarks])
    points, owners = np.clip(grid, low, high), np.arange(len(low))
    peak, width = np.empty((2, len(low), 1))
    for _ in range(_MOST_ZOOMS):
        values = f(points := np.rint(points) if whole else points, owners)
        top = values.max(axis=1, keepdims=True)
        best = np.take_along_axis(points, values.argmax(axis=1, keepdims=True), axis=1)
        # The neighbours are the nearest points that differ, since the ends of the range repeat.
        sides = np.c_[(points < best).sum(axis=1) - 1, (points <= best).sum(axis=1)].clip(0, points.shape[1] - 1)
        bracket, fall = np.take_along_axis(points, sides, axis=1), top - np.take_along_axis(values, sides, axis=1)
        gaps = np.abs(bracket - best)
        peak[owners], width[owners] = best, gaps.max(axis=1, keepdims=True)
        going = (fall.max(axis=1) > 2) & (gaps.max(axis=1) > (_SIZE if whole else 1e-14 * np.abs(best[:, 0])))
        if not going.any():
            break
        steps = np.linspace(0, 1, 7)
        owners, best, bracket = owners[going], best[going], bracket[going]
        points = np.c_[bracket[:, :1] + (best - bracket[:, :1]) * steps[:-1], best + (bracket[:, 1:] - best) * steps]
    return peak, np.maximum(width, _SIZE if whole else 1e-300)


def _first_panels(
    f: Function, peak: Array, width: Array, low: Array, high: Array, landmarks: Array, whole: bool
) -> tuple[Array, Array, Array]:
    """Their owners and ends, and each owner's rough log total."""
    near = np.c_[peak - width * _NEAR[::-1], peak, peak + width * _NEAR, landmarks]
    far = np.c_[low, peak - width * _FAR, peak + width * _FAR, high]
    near, far = (np.clip(np.rint(points) if whole else points, low, high) for points in (near, far))
    at_near, at_far = f(near, np.arange(len(low))), np.full(far.shape, -np.inf)
    outermost = [0, 2 * len(_NEAR)]
    open_ended = (near[:, outermost] != np.c_[low, high]) & (
        at_near[:, outermost] > at_near.max(axis=1)[:, None] + _NEGLIGIBLE
    )
    at_far[:, [0, -1]] = f(far[:, [0, -1]], np.arange(len(low)))
    if len(heavy := np.flatnonzero(open_ended.any(axis=1) | (at_far.max(axis=1) > at_near.max(axis=1) + _NEGLIGIBLE))):
        at_far[heavy] = f(far[heavy], heavy)
    # An edge beyond the range stands on its end.
    at_far = np.where(far == low, at_far[:, :1], np.where(far == high, at_far[:, -1:], at_far))
    order = np.argsort(edges := np.c_[near, far], axis=1)
    edges, values = (np.take_along_axis(part, order, axis=1) for part in (edges, np.c_[at_near, at_far]))
    if whole:
        edges = np.c_[edges - 0.5, high + 0.5]
        values = np.c_[values, values[:, -1:]]
    rough = np.maximum(values[:, :-1], values[:, 1:]) + np.log(np.diff(edges))
    least = np.minimum(values[:, :-1], values[:, 1:]) + np.log(np.diff(edges))
    level = np.maximum(np.maximum(least.max(axis=1), at_near.max(axis=1) + np.log(width[:, 0]) - 3), -1e300)
    owners, places = np.nonzero(rough > level[:, None] + _NEGLIGIBLE)
    return owners, np.c_[edges[owners, places], edges[owners, places + 1]], level
