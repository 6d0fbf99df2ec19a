"""The analysis behind `/v1/model-probabilities`."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy import special

from wilks_engine.arrays import Array, blocks_of
from wilks_engine.bayes.fitted import Prepared, prepare
from wilks_engine.bayes.reversible_jump import reversible_jump
from wilks_engine.bayes.subset_marginals import SubsetMarginals
from wilks_engine.model.binding import bind_request
from wilks_engine.phrases import quoted
from wilks_engine.progress import Progress
from wilks_engine.seeds import stream
from wilks_engine.selection.model_space import ModelSpace
from wilks_engine.table import Tables
from wilks_schemas.base import Notice
from wilks_schemas.model_probabilities import (
    Inclusion,
    ModelProbabilitiesRequest,
    ModelProbabilitiesResult,
    ModelProbability,
)
from wilks_schemas.problems import Refusal

_ENUMERATED = 2**15
_DRAWS = ((1e-2, 4096), (1e-4, 256), (1e-8, 32))
"""How many draws correct the Laplace approximation of a subset, by the probability that it gives."""
_MOST_ERROR, _MOST_RHAT = 0.03, 1.05
"""Beyond either, the first decimal of a term's probability is in doubt."""
_LEAST_VARIANCE = 1e-9
"""Within chains, so that R-hat is large but finite for chains that disagree and never move."""


@dataclass(frozen=True)
class _SubsetPosterior:
    subsets: Array
    probabilities: Array
    log_marginals: Array
    errors: Array
    """Of each term's probability, as is `rhats`."""
    rhats: Array
    acceptance: float = np.nan


def run_model_probabilities(
    request: ModelProbabilitiesRequest, tables: Tables, progress: Progress
) -> ModelProbabilitiesResult:
    """The posterior probability of each subset of terms, and of each term, under a spike-and-slab prior.

    Independently, a term's coefficients are all 0 (the spike), or else have their priors (the slab).
    """
    (model,), notices = bind_request(request, tables["data"], keep_aliased=True)
    prepared = prepare(model)
    models = ModelSpace(prepared.model, request.keep)
    seed = tables.seed(request.seed)
    _check(prepared, models)
    subsets, log_odds = None, float(special.logit(request.prior_inclusion))
    if request.method == "enumerate":
        subsets = models.subsets()
    elif request.method != "sample":
        with suppress(Refusal):
            subsets = models.subsets(most=_ENUMERATED)
    integrals, rng = SubsetMarginals(prepared, models), stream(seed, 12)
    found = (
        _sampled(integrals, log_odds, request.steps, rng, progress)
        if subsets is None
        else _enumerated(integrals, subsets, log_odds, rng, progress)
    )
    columns = zip(
        models.terms, found.probabilities @ models.included(found.subsets), found.errors, found.rhats, strict=True
    )
    inclusion = [Inclusion(name=term.name, probability=min(p, 1.0), se=se, rhat=rhat) for term, p, se, rhat in columns]
    if rough := [row.name for row in inclusion if (row.se or 0) > _MOST_ERROR or (row.rhat or 1) > _MOST_RHAT]:
        message = f"The probabilities of {quoted(rough)} have not settled. Ask for more `steps`, or use firmer priors."
        notices.append(Notice(code="poor_sampling", message=message))
    table = []
    for at in np.argsort(-found.probabilities, kind="stable")[: request.top]:
        terms = models.names(int(found.subsets[at]))
        table.append(
            ModelProbability(
                name=" + ".join(terms) or "1",
                terms=terms,
                probability=found.probabilities[at],
                log_marginal=found.log_marginals[at],
            )
        )
    return ModelProbabilitiesResult(
        n=model.likelihood.n,
        method="sample" if subsets is None else "enumerate",
        count=len(found.subsets),
        acceptance=found.acceptance,
        seed=seed,
        inclusion=sorted(inclusion, key=lambda row: -(row.probability or 0.0)),
        table=table,
        priors=prepared.prior_texts(),
        warnings=notices + prepared.notices(),
    )


def _check(prepared: Prepared, models: ModelSpace) -> None:
    model = prepared.model
    optional = ~models.free(np.array([models.kept]))[0]
    if unset := [
        name for name, chosen in zip(model.names, optional, strict=True) if chosen and name in prepared.defaults
    ]:
        detail = (
            f"A term's probability depends on the prior of its coefficients, and none is given for {quoted(unset)}."
        )
        raise Refusal(
            "priors_required", detail, "Give one, by a line such as `slopes ~ normal(0, 0.5)`.", field="model.priors"
        )
    if prepared.posterior.is_hierarchical:
        detail = "A slab's prior cannot have a scale that is estimated."
        raise Refusal("invalid_prior", detail, "The spike already does that work. Give a number.", field="model.priors")
    if not model.structure.generalised_linear:
        detail = (
            "This model may have several optima, as a nonlinear mean, a normal with a link, a Student t and "
            "a mixture of any kind can. The sums over subsets need one."
        )
        raise Refusal("invalid_model", detail, "List the models at /v1/bayesian-comparisons.", field="model")
    if not models.shares_columns():
        detail = "The model's factors must keep their coding in every subset."
        raise Refusal("invalid_model", detail, "Add the intercept and the main effects.", field="model")
    posterior, chances = prepared.posterior, np.random.default_rng(0).random((500, len(optional)))
    drawn = posterior.prior_quantiles(chances) if model.structure.constrained else chances[:0]
    if len(drawn) and np.any(model.likelihood.in_range(drawn) != model.likelihood.in_range(drawn * ~optional)):
        detail = "The priors can put a mean or a probability out of range, by more in some subsets than in others."
        raise Refusal("invalid_model", detail, "Use a link that keeps it in range.", field="model")


def _enumerated(
    integrals: SubsetMarginals, subsets: Array, log_odds: float, rng: np.random.Generator, progress: Progress
) -> _SubsetPosterior:
    width = integrals.posterior.likelihood.rows + len(integrals.mode) ** 2
    marginals, blocks = np.empty(len(subsets)), blocks_of(len(subsets), width, 4)
    for block in blocks:
        marginals[block] = integrals.proposals(subsets[block]).laplace
        progress(0.5 * block.start / len(subsets))
    prior, variances, draws = log_odds * np.bitwise_count(subsets), np.zeros(len(subsets)), np.zeros(len(subsets))
    # Corrections move weight between subsets, so each tier is chosen again until it stands.
    for least, count in (*_DRAWS[::-1], *_DRAWS):
        wanted = np.flatnonzero((special.softmax(marginals + prior) > least) & (draws < count))
        for block in blocks_of(len(wanted), max(width, count * len(integrals.mode))):
            weights = integrals.log_weights(integrals.proposals(subsets[at := wanted[block]]), count, rng)
            marginals[at], draws[at] = special.logsumexp(weights, axis=1) - np.log(count), count
            variances[at] = np.nan_to_num(np.exp(weights - marginals[at, None]).var(axis=1) / count)
    probabilities, included = special.softmax(marginals + prior), integrals.models.included(subsets)
    errors = np.sqrt((probabilities**2 * variances) @ (included - probabilities @ included) ** 2)
    return _SubsetPosterior(subsets, probabilities, marginals, errors, errors * np.nan)


def _sampled(
    integrals: SubsetMarginals, log_odds: float, steps: int, rng: np.random.Generator, progress: Progress
) -> _SubsetPosterior:
    visited, acceptance = reversible_jump(integrals, log_odds, steps, rng, progress)
    subsets, counts = np.unique(visited, return_counts=True)
    shares = np.array([integrals.models.included(chain).mean(axis=0) for chain in visited])
    between, within = shares.var(axis=0, ddof=1), (shares * (1 - shares)).mean(axis=0)
    rhats = np.where(between > 0, np.sqrt(1 + between / np.maximum(within, _LEAST_VARIANCE)), 1.0)
    return _SubsetPosterior(
        subsets, counts / visited.size, counts * np.nan, np.sqrt(between / len(visited)), rhats, acceptance
    )
