"""What subsets, penalised paths, held-out scores, simulations and diagrams say, and what they do not."""

from collections.abc import Iterator

from wilks_engine.phrases import counted, quoted
from wilks_schemas.bayesian_comparisons import BayesianComparisonResult
from wilks_schemas.cross_validations import CrossValidationResult
from wilks_schemas.dags import DagResult
from wilks_schemas.regularizations import RegularizationResult
from wilks_schemas.simulations import SimulationResult
from wilks_schemas.subsets import SubsetsResult
from wilks_service.reports.text.eligibility import among
from wilks_service.reports.text.likelihood_sentences import WEIGHTS, ZEROS
from wilks_service.reports.text.sections import criterion_name

DIAGRAM = "The advice is only as good as the diagram, which is an assumption that no table here can prove."


def subsets(result: SubsetsResult) -> Iterator[str]:
    if result.best is not None:
        field = "the subsets that the diagram allows" if result.causal else counted(result.count, "subset")
        yield (
            f"Of {field}, `{result.best}` has the lowest {criterion_name(result.criterion)}"
            f", with {counted(result.within_2 - 1, 'other')} within 2 units. Having been picked from many, it will "
            "tend to look better here than on new data."
        )
    yield WEIGHTS
    yield (
        "A term's importance is the summed weight of the subsets that hold it. It is neither the size of an effect "
        "nor the chance of one, and a term of pure noise gets well above zero."
    )


def regularization(result: RegularizationResult) -> Iterator[str]:
    yield (
        f"The held-out error is least at lambda = {result.lambda_min:.3g}. The strongest penalty within one standard "
        f"error of that is {result.lambda_1se:.3g}. Other folds would move both."
    )
    if result.alpha > 0:
        kept = [row.name for row in result.coefficients if row.penalised and row.at_1se]
        yield f"The stronger penalty keeps {quoted(kept) or 'no penalised term'}. {ZEROS}"
    yield "The estimates are shrunk on purpose, to predict better. They understate effects, and have no p-values."


def ranked_by_elpd(result: CrossValidationResult | BayesianComparisonResult) -> Iterator[str]:
    best = result.best
    others = [row for row in result.table if row.name != best and row.eligible and row.elpd_diff is not None]
    if best is None:
        yield "No model could be ranked. The warnings say why."
    elif not others:
        yield f"`{best}` is the only model that could be ranked."
    else:
        close = [row.name for row in others if abs(row.elpd_diff or 0) <= max(2 * (row.se_diff or 0), 4)]
        yield f"{among(result)}`{best}` scores best on rows that it was not fitted to. " + (
            f"Its lead over {quoted(close)} is under 4 units or two standard errors, which is too little to rely on."
            if close
            else "It leads each of the others by more than 4 units and two standard errors."
        )
    yield "Predicting well does not make a model true or its terms causes. With few rows the standard errors are rough."


def cross_validation(result: CrossValidationResult) -> Iterator[str]:
    yield from ranked_by_elpd(result)
    yield from filter(None, [result.question])


def simulation(result: SimulationResult) -> Iterator[str]:
    if len(result.models) > 1 and result.models[0].mse is not None:
        yield (
            f"`{result.models[0].name}` has the least mean squared error, which is squared bias plus variance. A "
            "model that is too simple pays in bias, and one that is too flexible in variance."
        )
    yield (
        f"These figures hold for this truth and n = {result.n:,} alone, and carry the Monte Carlo error of "
        f"{counted(result.replicates, 'replicate')}."
    )


def dag(result: DagResult) -> Iterator[str]:
    yield DIAGRAM
    if result.rejected:
        yield f"The data contradict {result.rejected} of the {result.tested} implied independencies that were tested."
    elif result.tested:
        yield "The data contradict none of its implications. That does not confirm it: other diagrams imply the same."
