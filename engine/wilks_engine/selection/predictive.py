"""Scores rows that were held out of a model with random effects, given the rows that it was fitted to."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.model.likelihood import Moments
from wilks_engine.model.mixed.marginal import Marginal
from wilks_engine.phrases import listed, quoted
from wilks_schemas import limits
from wilks_schemas.problems import Refusal


@dataclass(frozen=True)
class Predictive:
    """log p(held | training) = log p(both) − log p(training), so the effects are integrated out of each."""

    likelihood: Marginal
    """Of all the rows."""
    held: Array
    """Which of them."""
    together: Array | None
    """Each row's group, if the held rows of a group are scored jointly. Otherwise each is scored alone."""

    def pointwise(self, theta: Array) -> Array:
        """For each held row at one point: (1, rows). Rows that are scored jointly share their score equally."""
        rows, cells, clusters, rounds = self._plan
        frequencies = self.likelihood.units.frequencies
        scores, base = np.empty(len(clusters)), None
        # Clusters are independent, so one integral adds a set of rows to each. Round −1 adds none.
        for block in blocks_of(rounds.max() + 2, self.likelihood.rows):
            own = np.arange(-1, rounds.max() + 1)[block]
            weights = np.tile(~self.held * 1.0, (len(own), 1))
            weights[:, rows] = rounds[cells] == own[:, None]
            weighted = self.likelihood.with_frequencies(weights if frequencies is None else weights * frequencies)
            logliks = weighted.pointwise(np.repeat(theta, len(own), axis=0))
            base, now = logliks[0] if base is None else base, np.isin(rounds, own)
            scores[now] = logliks[rounds[now] - own[0], clusters[now]] - base[clusters[now]]
        return np.asarray(scores / np.bincount(cells))[None, cells]

    def moments(self, theta: Array) -> Moments:
        """Of the held rows, in a typical group."""
        return self.likelihood.pooled.take(self._plan[0]).moments(self.likelihood.fixed_part(theta))

    @cached_property
    def _plan(self) -> tuple[Array, Array, Array, Array]:
        """The held rows, and the set that each is scored in; and each set's cluster, and its turn there."""
        rows, of_row = np.flatnonzero(self.held), self.likelihood.integrand.design.sparsity.row_clusters
        sets = rows if self.together is None else self.together[rows]
        keys, cells = np.unique(of_row[rows] * len(of_row) + sets, return_inverse=True)
        clusters = keys // len(of_row)
        return rows, cells, clusters, np.arange(len(keys)) - np.searchsorted(clusters, clusters)


def check_effort(likelihood: Marginal, together: Array | None, held: Array, field: str) -> None:
    """Refuses to score so many sets of one cluster, each with its own integral, that it would take hours."""
    sparsity = likelihood.integrand.design.sparsity
    integrals = Predictive(likelihood, held, together)._plan[3].max() + 1
    if integrals * (cells := likelihood.rows + sparsity.pattern.dense_starts[-1]) > limits.HELD_OUT_CELLS:
        detail = f"That takes {integrals:,} integrals of {cells:,} numbers, which is over {limits.HELD_OUT_CELLS:,}."
        raise Refusal("limit_exceeded", detail, "Hold out whole `groups`, or compare by AIC.", field=field)


def new_group_shares(groupings: Iterable[tuple[str, Array]], folds: Array, scored: Array) -> dict[str, float]:
    """For each grouping with its codes, the share of the `scored` rows whose whole group lies in their own fold."""
    shares = {}
    for name, codes in groupings:
        _, cells, sizes = np.unique(codes * (folds.max() + 1) + folds, return_inverse=True, return_counts=True)
        shares[name] = float(np.mean((sizes[cells] == np.bincount(codes)[codes])[scored]))
    return shares


def question_of(shares: dict[str, float]) -> str | None:
    """In words."""
    new = [name for name, share in shares.items() if share == 1]
    known = [name for name, share in shares.items() if share < 1]
    parts = [f"in a new group of {quoted(new)}, whose effects are unknown"] * bool(new)
    parts += [f"in a group of {quoted(known)} whose other rows were fitted"] * bool(known)
    mixed = [f"{100 * share:.2g}% of rows for `{name}`" for name, share in shares.items() if 0 < share < 1]
    return (
        f"These scores say how well each model predicts rows {', and '.join(parts)}."
        + f" The group was new all the same in {listed(mixed)}." * bool(mixed)
        + (f' For new groups, give `groups = "{known[0]}"`.' if known and not new and ":" not in known[0] else "")
        if shares
        else None
    )
