"""What posteriors and their comparison say, and what they do not."""

from collections.abc import Iterator

from wilks_engine.phrases import counted, quoted
from wilks_schemas.bayesian_comparisons import BayesianComparisonResult, LooResult
from wilks_schemas.model_probabilities import ModelProbabilitiesResult
from wilks_schemas.posteriors import PosteriorResult
from wilks_service.reports.text.sections import percent
from wilks_service.reports.text.selection_sentences import ranked_by_elpd


def posterior(result: PosteriorResult) -> Iterator[str]:
    if not result.sampling.trustworthy:
        yield "The sampler's diagnostics are poor, so these figures may not describe the posterior. See the warnings."
    yield (
        f"Each interval holds {percent(result.level)} of the posterior probability, given this model and these "
        "priors. One that covers zero does not show that there is no effect."
    )
    if defaults := [row.name for row in result.coefficients if row.default_prior]:
        yield f"Wilks chose the prior of {quoted(defaults)}. Try others, to see how much rests on that choice."


def comparison(result: BayesianComparisonResult) -> Iterator[str]:
    yield from ranked_by_elpd(result)
    if result.groups:
        yield f"Each of {len(result.groups):,} groups was left out whole, so the scores are for predicting a new group."
    if doubtful := [row.name for row in result.table if row.unreliable_rows or not row.sampling.trustworthy]:
        yield f"The figures of {quoted(doubtful)} are unreliable. The warnings say why."
    yield "Stacking weights give the mixture that predicts best. They are not the chances that the models are true."
    if any(row.log_marginal is not None for row in result.table):
        yield (
            "A Bayes factor depends on the width of the priors, however many the data. The probabilities beside them "
            "assume that one of these models is true."
        )


def loo(result: LooResult) -> Iterator[str]:
    yield "`elpd_loo` estimates how well the model predicts new rows. It has meaning only beside that of another model."
    if result.unreliable_rows:
        yield (
            f"Pareto k is above {result.k_threshold:.2g} in {counted(len(result.unreliable_rows), 'row')}, so the "
            "estimate is unreliable, and likely too hopeful."
        )


def model_probabilities(result: ModelProbabilitiesResult) -> Iterator[str]:
    if result.table and (best := result.table[0]).probability is not None:
        yield f"The most probable subset, `{best.name}`, has a posterior probability of {best.probability:.2g}."
    yield (
        "These probabilities assume that one of the subsets is true, and they depend on the priors: a wider one "
        "favours leaving a term out. A low probability of inclusion does not show that there is no effect."
    )
