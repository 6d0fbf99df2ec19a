"""What to show of posteriors, their comparison, and the probabilities of models."""

from wilks_schemas.bayesian_comparisons import BayesianComparisonResult, LooResult
from wilks_schemas.model_probabilities import ModelProbabilitiesResult
from wilks_schemas.posteriors import PosteriorResult, PredictiveCheck
from wilks_service.reports.text.eligibility import ruled
from wilks_service.reports.text.sections import MOST_DETAILED, Section, filled, percent, section, tabulated


def posterior(result: PosteriorResult) -> list[Section]:
    title = f"Posterior of {result.name}, with {percent(result.level)} intervals (seed {result.seed})"
    sampling = ["chains", "draws", "divergences", "max_rhat", "min_ess", "trustworthy"]
    return [
        section(title, result.coefficients, "name", "mean", "median", "sd", "lower", "upper", "rhat", "ess_bulk"),
        section("Priors", [row for row in result.coefficients if row.prior], "name", "prior", "default_prior"),
        section("Sampling", [result.sampling], *sampling),
        _checks("Prior predictive checks", result.prior_checks),
        _checks("Posterior predictive checks", result.posterior_checks),
    ]


def _checks(title: str, checks: list[PredictiveCheck]) -> Section:
    """Their p-values are shares of a few thousand simulations, so 0 does not mean vanishingly small."""
    table = section(title, checks, "name", "observed", "median", "lower", "upper", "p_value")
    for cells, check in zip(table.rows, checks, strict=True):
        cells[-1] = "NA" if check.p_value is None else f"{check.p_value:.3f}"
    return table


def comparison(result: BayesianComparisonResult) -> list[Section]:
    title = f"Models by leave-one-out elpd (n = {result.n}, seed {result.seed})"
    columns = ["name", "elpd_loo", "se_elpd_loo", "p_loo", "elpd_diff", "se_diff", "waic", "dic", "stacking_weight"]
    marginals = [row for row in result.table if row.log_marginal is not None]
    rescaled = [
        [row.name, found.scale, found.log_marginal, found.log_bayes_factor]
        for row in marginals
        for found in row.sensitivity
    ]
    heading = ["name", "scale", "log_marginal", "log_bayes_factor"]
    return [
        section(title, result.table, *columns),
        section("Eligibility", result.table if result.causal else [], "name", "eligible", "reason"),
        section(
            "Bayes factors", marginals, "name", "log_marginal", "se_log_marginal", "log_bayes_factor", "probability"
        ),
        tabulated("Bayes factors with the priors rescaled", heading, rescaled),
    ]


def estimates(result: BayesianComparisonResult) -> list[Section]:
    """Those of the first models, each beside the prior that it was given."""
    columns = ["mean", "median", "sd", "lower", "upper"]
    return [
        section(
            f"Posterior of {row.name}{ruled(result, row.name)}, with {percent(result.level)} intervals",
            row.coefficients,
            "name",
            *filled(row.coefficients, "prior"),
            *columns,
        )
        for row in result.table[:MOST_DETAILED]
    ]


def loo(result: LooResult) -> list[Section]:
    title = f"Leave-one-out, from {result.draws:,} draws of {result.n:,} observations"
    return [
        section(title, [result], "elpd_loo", "se_elpd_loo", "p_loo", "se_p_loo", "looic", "k_threshold"),
        section("WAIC", [result], "waic", "se_waic", "p_waic"),
    ]


def model_probabilities(result: ModelProbabilitiesResult) -> list[Section]:
    listed = result.method == "enumerate"
    title = f"The most probable of {result.count:,} subsets{'' if listed else ' visited'} (seed {result.seed})"
    return [
        section("Inclusion of terms", result.inclusion, "name", "probability", "se", *["rhat"] * (not listed)),
        section(title, result.table, "name", "probability", *["log_marginal"] * listed),
        Section("Priors", ["name", "prior"], [list(pair) for pair in result.priors.items()], [True, True]),
    ]
