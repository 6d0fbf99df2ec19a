"""Nodes that stay where they are as the arguments move, for a sampler that cannot adapt an integral."""

from collections.abc import Sequence

import numpy as np

from wilks_engine.arrays import Array, Values
from wilks_engine.distributions.base import REAL, Distribution
from wilks_engine.distributions.numerical import Integrand, log_integral
from wilks_engine.distributions.observed import Observed
from wilks_engine.numerics.blockwise import distinct_cells
from wilks_schemas import limits
from wilks_schemas.problems import Refusal

_NEGLIGIBLE = 1e-13
_TOLERANCE = 1e-5
_INSTEAD = "Write the density with its constant, and with no censoring or truncation; or fit it by maximum likelihood."


def fixed_rule(kernel: Distribution, lower: Values, upper: Values, examples: Sequence[Array]) -> tuple[Array, Array]:
    """Values of the response and their log weights, each (nodes, rows or 1), for the integral over lower < Y ≤ upper.

    The `examples` of each argument are (draws, rows). The nodes are fitted to half the draws, and tried on them all.
    """
    flat, shape, _ = distinct_cells([lower, upper, *examples])
    lower, upper, *args = (np.broadcast_to(part.reshape(shape), (len(examples[0]), shape[1])) for part in flat)
    _check_size(16 * shape[1])
    totals = log_integral(kernel, lower, upper, None, args)
    unused = np.isnan(lower[0]) | np.isnan(upper[0])
    parts = [
        Integrand(kernel, np.zeros(shape[1]), [values[draw] for values in args]) for draw in range(0, len(totals), 2)
    ]

    def blended(points: Array, rows: Array) -> Array:
        logs = np.array(
            [part.at(points, rows) - total[rows, None] for part, total in zip(parts, totals[::2], strict=True)]
        )
        return np.asarray(np.logaddexp.reduce(np.where(logs < np.inf, logs, -np.inf)))

    rule = parts[0].rule(lower[0], upper[0], blended)
    kept = rule.shares > _NEGLIGIBLE
    rows, y = np.broadcast_to(rule.owners[:, None], kept.shape)[kept], parts[0].scale.inverse(rule.nodes[kept])
    places = np.arange(len(rows)) - np.searchsorted(rows, rows)
    _check_size((count := places.max(initial=0) + 1) * shape[1])
    # A row with fewer nodes repeats its first with no weight.
    nodes, log_weights = np.full((count, shape[1]), y[0] if len(y) else 0.5), np.full((count, shape[1]), -1e10)
    nodes[:, rows[places == 0]] = y[places == 0]
    nodes[places, rows] = y
    log_weights[places, rows] = rule.log_weights[kept] - (
        0.0 if parts[0].scale is REAL else np.log(parts[0].scale.link_slope(y))
    )
    for draw, total in enumerate(totals):
        terms = kernel.log_density(Observed(nodes), [values[draw] for values in args]) + log_weights
        if np.any((np.abs(np.logaddexp.reduce(terms) - total) > _TOLERANCE) & np.isfinite(total) & ~unused):
            detail = "Stan integrates a density of your own on fixed nodes, and none serve all of this posterior."
            raise Refusal("invalid_model", detail, _INSTEAD, field="model")
    return nodes, log_weights


def _check_size(cells: int) -> None:
    if cells > limits.SAMPLED_NODES:
        detail = f"Stan would compute this density at over {limits.SAMPLED_NODES:,} points for each of its steps."
        raise Refusal("limit_exceeded", detail, _INSTEAD, field="model")
