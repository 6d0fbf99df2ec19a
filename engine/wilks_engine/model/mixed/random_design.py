"""The matrix Z of the random effects, and the pattern of the sparse matrix ZᵀWZ."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wilks_engine.arrays import Array, Rows
from wilks_schemas import limits
from wilks_schemas.problems import Refusal


def renumbered(codes: Array) -> Array:
    """Whole numbers as their ranks among those that occur."""
    if (top := int(codes.max(initial=0))) > 4 * len(codes):
        return np.unique(codes, return_inverse=True)[1]
    return np.asarray((np.cumsum(np.bincount(codes, minlength=top + 1) > 0) - 1)[codes])


class Pattern(NamedTuple):
    """Where the nonzero entries of a symmetric matrix like ZᵀWZ lie in a flat store, which has its lower triangle.

    The effects of the largest grouping lead. Their block is block-diagonal, with `width` effects to each group. The
    rest fall into clusters that share no row, and each cluster's block is stored dense.
    """

    width: int
    effects: Array
    """(columns, rows): the effect that each value of Z multiplies."""
    owners: Array
    """For each column, the shifted parameter that it is added to."""
    positions: Array
    """(pairs of columns, rows): where each product goes in the store."""
    link_starts: Array
    """A link joins a leading group to another effect. These are each group's first, and then the end."""
    link_effects: Array
    clusters: Array
    """Of each leading group."""
    cluster_starts: Array
    """Each cluster's first effect that does not lead, and then the end."""
    dense_starts: Array
    """The same for its block in the store."""
    row_starts: Array
    """For such effects j ≥ k of one cluster, entry (j, k) is at row_starts[j] + k."""


class Sparsity(NamedTuple):
    """A `Pattern`, with what Python needs beside it."""

    pattern: Pattern
    places: list[Array]
    """For each covariance block, its effects by (column, group)."""
    row_clusters: Array
    effect_clusters: Array
    clusters: int


@dataclass(frozen=True, eq=False)
class RandomDesign:
    """Z, with one value for each row in each column of the random terms."""

    values: Array
    """(columns, rows). Those of each block are orthonormal over the fitted rows, so their units do not matter."""
    owners: Array
    blocks: tuple[slice, ...]
    """The columns that share each covariance matrix."""
    groupings: tuple[int, ...]
    """Of each block."""
    codes: Array
    """(groupings, rows)."""

    def take(self, rows: Rows) -> "RandomDesign":
        """These rows, and the groups that they hold."""
        codes = np.array([renumbered(codes) for codes in self.codes[:, rows]])
        return replace(self, values=np.ascontiguousarray(self.values[:, rows]), codes=codes)

    @property
    def size(self) -> int:
        """The number of effects."""
        return len(self.sparsity.effect_clusters)

    @cached_property
    def group_counts(self) -> Array:
        """For each column."""
        return np.asarray(self.codes.max(axis=1)[self._column_groupings] + 1)

    def turned(self, matrices: Array, effects: Array) -> Array:
        """Each group's effects times its block of a member's matrix, which is (members, columns, columns)."""
        found = np.empty(effects.shape)
        for block, places in zip(self.blocks, self.sparsity.places, strict=True):
            found[:, places] = matrices[:, block, block] @ effects[:, places]
        return found

    def outer_sums(self, left: Array, right: Array) -> Array:
        """For each block, the sum over groups of left rightᵀ: (members, columns, columns)."""
        found = np.zeros((len(left), len(self.values), len(self.values)))
        for block, places in zip(self.blocks, self.sparsity.places, strict=True):
            found[:, block, block] = left[:, places] @ right[:, places].swapaxes(1, 2)
        return found

    @cached_property
    def sparsity(self) -> Sparsity:
        """Crossed groups that would make too large a dense block are refused."""
        counts, widths = self.codes.max(axis=1) + 1, np.bincount(self._column_groupings)
        lead = int(np.argmax(counts * widths))
        width, leading, offsets = int(widths[lead]), int(counts[lead] * widths[lead]), np.cumsum([0, *counts])
        clusters = self._clusters(lead, offsets)
        # Groups are put in order: the leading ones, and then the rest cluster by cluster.
        sizes, keys = np.repeat(widths, counts), clusters.copy()
        keys[offsets[lead] : offsets[lead + 1]] = -1
        order, firsts = np.argsort(keys, kind="stable"), np.empty(len(keys), np.intp)
        firsts[order] = np.cumsum(sizes[order]) - sizes[order]
        effect_clusters, total = np.repeat(clusters[order], sizes[order]), int(clusters.max()) + 1
        dense = np.bincount(effect_clusters[leading:], minlength=total)
        _check_size(dense, len(self.values), self.values.shape[1])
        own = self._column_groupings
        places = [firsts[offsets[g] : offsets[g + 1]] + np.count_nonzero(own[:e] == g) for e, g in enumerate(own)]
        effects = np.array([at[self.codes[g]] for at, g in zip(places, own, strict=True)])
        links, link_of = np.unique(self.codes[lead] * len(effect_clusters) + effects[own != lead], return_inverse=True)
        linked = dict(zip(np.flatnonzero(own != lead).tolist(), link_of.reshape(-1, effects.shape[1]), strict=True))
        starts = leading + np.cumsum([0, *dense]) if dense.any() else np.full(total + 1, leading)
        dense_starts = (leading + len(links)) * width + np.r_[0, np.cumsum(dense**2)]
        ranks = np.arange(len(effect_clusters)) - starts[effect_clusters]
        row_starts = dense_starts[effect_clusters] + ranks * dense[effect_clusters] - starts[effect_clusters]
        positions = np.empty((len(own) * (len(own) + 1) // 2, effects.shape[1]), np.uint32)
        for at, (e, f) in enumerate((j, k) for j in range(len(own)) for k in range(j + 1)):
            high, low = np.maximum(effects[e], effects[f]), np.minimum(effects[e], effects[f])
            if (own[e] == lead) != (own[f] == lead):
                positions[at] = (leading + linked[f if own[e] == lead else e]) * width + low[0] % width
            else:
                positions[at] = high * width + low[0] % width if own[e] == lead else row_starts[high] + low
        pattern = Pattern(
            width,
            effects.astype(np.uint32),
            self.owners,
            positions,
            np.searchsorted(links, np.arange(counts[lead] + 1) * len(effect_clusters)),
            links % len(effect_clusters),
            clusters[offsets[lead] : offsets[lead + 1]],
            starts,
            dense_starts,
            row_starts,
        )
        by_block = [np.array(places[block]) for block in self.blocks]
        return Sparsity(pattern, by_block, pattern.clusters[self.codes[lead]], effect_clusters, total)

    @cached_property
    def _column_groupings(self) -> Array:
        return np.repeat(self.groupings, [block.stop - block.start for block in self.blocks])

    def _clusters(self, lead: int, offsets: Array) -> Array:
        """For each group of every grouping, its set of the groups that rows join to each other."""
        if len(self.codes) == 1:
            return np.arange(offsets[-1])
        from scipy import sparse

        nodes = self.codes + offsets[:-1, None]
        edges = np.tile(nodes[lead], len(nodes)), nodes.ravel()
        graph = sparse.coo_array((np.ones(nodes.size, bool), edges), (offsets[-1], offsets[-1]))
        return np.asarray(sparse.csgraph.connected_components(graph, directed=False)[1], np.intp)


def _check_size(dense: Array, columns: int, rows: int) -> None:
    if (size := int(np.sqrt(dense @ dense))) > limits.CROSSED_EFFECTS:
        raise Refusal(
            "limit_exceeded",
            f"Beside the largest grouping, {size:,} effects are crossed with each other or with it. The limit is "
            f"{limits.CROSSED_EFFECTS:,}.",
            "Drop a term or some groups. If one grouping lies within another, write `(1 | outer/inner)`.",
            field="formula",
        )
    if columns * (columns + 1) // 2 * rows > limits.DESIGN_CELLS:
        detail = f"{columns} random columns of {rows:,} rows have more than {limits.DESIGN_CELLS:,} products."
        raise Refusal("limit_exceeded", detail, "Drop some random slopes.", field="formula")
