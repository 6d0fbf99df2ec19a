"""One sampled model's leave-one-out scores and marginal likelihoods."""

from dataclasses import dataclass, field

import numpy as np

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.bayes.bridge import Estimate
from wilks_engine.bayes.evidence import SCALES, Evidence
from wilks_engine.bayes.fitted import Sampled
from wilks_engine.bayes.left_out import LeftOut
from wilks_engine.bayes.psis import Pointwise, pointwise_loo
from wilks_engine.bayes.sampling import Sampler
from wilks_engine.progress import Progress
from wilks_schemas.bayesian_comparisons import BayesianComparisonRequest
from wilks_schemas.problems import Refusal

_USABLE_ERROR = 0.5
"""A refit whose log score has a larger Monte Carlo error is no better than the estimate it would replace."""


@dataclass
class Scores:
    """What a comparison needs of one model. `repaired` lists the units whose scores come from a refit."""

    pointwise: Pointwise
    deviance_at_mean: float = np.nan
    aic: float = np.nan
    repaired: list[int] = field(default_factory=list)
    marginals: list[Estimate] = field(default_factory=lambda: [Estimate(np.nan, np.nan)] * len(SCALES))
    """For each of the scales of the priors."""


def score(
    sampler: Sampler,
    sampled: Sampled,
    request: BayesianComparisonRequest,
    groups: Array | None,
    seed: int,
    progress: Progress,
) -> Scores:
    """PSIS-LOO over the rows, or over their `groups`, with refits for those of highest Pareto k.

    The relative efficiency of the draws is taken from the least bulk ESS of any parameter.
    """
    total = sampled.report.draws
    efficiency = min(float(np.nan_to_num(np.fmin.reduce(sampled.chains.mixing[1], initial=np.inf))) / total, 1.0)
    if sampled.own is None:
        if (matrix := sampled.chains.log_lik) is None or not np.isfinite(matrix).all():
            raise Refusal("invalid_program", "Some of `log_lik` is infinite or undefined.", "Set every element.")
        blocks = (matrix[:, block] for block in blocks_of(matrix.shape[1], total))
        return Scores(pointwise_loo(blocks, np.full(matrix.shape[1], efficiency)))
    prepared, _, draws = sampled.own
    likelihood, mle = prepared.model.likelihood, prepared.assignment.mle
    left_out = LeftOut(likelihood, groups)
    units = left_out.count

    def block_of(part: slice) -> Array:
        progress(0.3 * part.start / units)
        return left_out.pointwise(draws, part)

    found = Scores(pointwise_loo(map(block_of, blocks_of(units, total)), np.full(units, efficiency)))
    if left_out.is_marginal:
        found.deviance_at_mean = -2 * float(
            likelihood.loglik_of(likelihood.value(draws.theta.mean(axis=0, keepdims=True)))[0]
        )
    found.aic = 2 * (mle.k - mle.loglik) if mle and mle.reached_supremum else np.nan
    evidence, shapes = Evidence(sampler, prepared, draws, seed), found.pointwise.pareto_k
    worst = np.argsort(-shapes)[
        : min(int(np.sum(shapes > found.pointwise.threshold)), request.max_refits * request.refit)
    ]
    for done, unit in enumerate(worst.tolist()):
        if (estimate := evidence.left_out(left_out, unit)).error < _USABLE_ERROR:
            found.pointwise.elpd[unit] = estimate.value
            found.repaired.append(unit)
        progress(0.3 + 0.6 * (done + 1) / len(worst))
    if request.bayes_factors:
        found.marginals = [evidence.log_marginal(scale) for scale in SCALES]
    return found
