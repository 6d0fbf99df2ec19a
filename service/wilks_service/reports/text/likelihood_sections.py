"""What to show of fits, comparisons, intervals, predictions and checks."""

from collections.abc import Sequence
from types import SimpleNamespace

from wilks_schemas.bootstraps import BootstrapResult
from wilks_schemas.comparisons import ComparisonResult, quasi_scale
from wilks_schemas.diagnostics import DiagnosticsResult
from wilks_schemas.fits import Coefficient, FitResult, GroupEffects
from wilks_schemas.predictions import Prediction, PredictionResult
from wilks_schemas.profiles import Limits, ProfileResult
from wilks_schemas.regions import RegionResult
from wilks_service.reports.text import causal_sections
from wilks_service.reports.text.eligibility import ruled
from wilks_service.reports.text.likelihood_sentences import is_quasi
from wilks_service.reports.text.sections import MOST_DETAILED, Section, criterion_name, filled, percent, section, shown

_TESTED = ("statistic", "df", "p_value")
_INFERENCE = {"finite_sample": " (finite-sample inference)", "asymptotic": " (asymptotic inference)", None: ""}


def fit(result: FitResult) -> list[Section]:
    title = f"Coefficients, with {100 * result.level:g}% Wald intervals{_INFERENCE[result.inference]}"
    levels = [["the response", "success", result.success_level]] if result.success_level else []
    levels += [[factor, "reference", level] for factor, level in result.reference_levels.items()]
    heading = f"{result.name} ({result.distribution}{', REML' * result.reml})"
    integral = filled([result], "integration", "r_laplace_loglik")
    if result.penalty:
        tables = [
            section(heading, [result], "n", "loglik", "status"),
            section("Penalty", [result.penalty], *filled([result.penalty], "price", "budget"), "alpha", "size"),
            section("Coefficients", result.coefficients, "name", "estimate", *_status(result.coefficients)),
        ]
    else:
        scores = ["c_hat"] if is_quasi(result.distribution) else ["loglik", "aic", "aicc", "bic"]
        explained = filled([result], "deviance_explained", "r2_marginal", "r2_conditional")
        tables = [
            section(heading, [result], "n", "k", *scores, "status", *integral),
            _coefficients(title, result.coefficients),
            section("Variation explained", [result] if explained else [], *explained),
        ]
    tables.append(group_summary(result.random_effects))
    return [*tables, Section("Levels", ["of", "role", "level"], levels, [True] * 3)]


def _coefficients(title: str, rows: list[Coefficient]) -> Section:
    return section(
        title, rows, "name", "estimate", "se", *filled(rows, *_TESTED), "wald_lower", "wald_upper", *_status(rows)
    )


def _status(rows: list[Coefficient]) -> list[str]:
    return ["status"] * any(row.status != "estimated" for row in rows)


def group_summary(effects: Sequence[GroupEffects]) -> Section:
    """A line for each column of the random terms, with its two extreme groups."""
    rows = []
    for each in effects:
        ordered = sorted(zip((effect or 0.0 for effect in each.effects), each.levels, strict=True))
        ends = [f"{effect:.4g} ({level})" if effect else "0" for effect, level in (ordered[0], ordered[-1])]
        rows.append([each.name, f"{each.count:,}", *ends])
    return Section("Random effects", ["name", "groups", "lowest", "highest"], rows, [True, False, True, True])


def comparison(result: ComparisonResult) -> list[Section]:
    criterion = result.criterion
    dispersion = f", c-hat = {shown('', result.c_hat)}" if criterion.startswith("q") else ""
    title = f"Models by {criterion_name(criterion)} (n = {result.n}{dispersion})"
    seed = "" if result.seed is None else f" (seed {result.seed})"
    scaled = ", with each deviance divided by c-hat for its p-value" * (
        quasi_scale(result.criterion, result.c_hat) != 1
    )
    of_f = ["statistic", "residual_df"] * any(test.method == "f" for test in result.tests)
    tests = ["name", "deviance", "df", *of_f, "p_value", "method"]
    return [
        section(title, result.table, "name", "k", "loglik", criterion, "delta", "weight"),
        *causal_sections.question_sections(result),
        section(f"Likelihood ratio tests{scaled}{seed}", result.tests, *tests),
    ]


def estimates(result: ComparisonResult) -> list[Section]:
    """Those of the first models."""
    intervals = f"{percent(result.level)} Wald intervals" if result.level else "Wald intervals"
    intervals += ", widened by √c-hat" * (result.se_inflation > 1)
    return [
        _coefficients(f"Estimates of {row.name}{ruled(result, row.name)}, with {intervals}", row.coefficients)
        for row in result.table[:MOST_DETAILED]
    ]


def _limits(title: str, level: float, rows: Sequence[Limits], *further: str) -> Section:
    irregular = any((row.lower_status, row.upper_status) != ("found", "found") for row in rows)
    columns = ["name", "estimate", "lower", "upper", *further, *["lower_status", "upper_status"] * irregular]
    return section(f"{100 * level:g}% {title}", rows, *columns)


def profile(result: ProfileResult) -> list[Section]:
    title = f"profile intervals{_INFERENCE[result.inference]}"
    return [_limits(title, result.level, result.intervals, "wald_lower", "wald_upper")]


def region(result: RegionResult) -> list[Section]:
    title = f"joint region (NLL below {shown('nll', result.cutoff)}), by its extent{_INFERENCE[result.inference]}"
    return [
        _limits(title, result.level, result.extent),
        section("The likelihood at the given points", result.points, "name", "nll", "delta", "df", "p_value", "inside"),
    ]


def bootstrap(result: BootstrapResult) -> list[Section]:
    title = f"bootstrap intervals ({result.replicates:,} replicates, seed {result.seed})"
    return [_limits(title, result.level, result.intervals, "se", "bias", "percentile_lower", "percentile_upper")]


def diagnostics(result: DiagnosticsResult) -> list[Section]:
    title = f"Checks of {result.name} against {result.replicates:,} simulations (seed {result.seed})"
    columns = ["name", "observed", "expected", "lower", "upper", "p_value", "p_adjusted", "passed"]
    return [section(title, result.checks, *columns)]


def prediction(result: PredictionResult) -> list[Section]:
    columns = [
        "name",
        "mean",
        "se",
        "lower",
        "upper",
        *["sd", "prediction_lower", "prediction_upper"] * (not result.of),
    ]
    columns += filled(result.predictions, "group_lower", "group_upper")
    models = result.models if len(result.models) > 1 else []
    title = f"{result.of or result.response}{', averaged over models' * bool(models)}"
    title += f", with {percent(result.level)} intervals"
    tables = [
        (title, result.predictions),
        *((f"{m.name} (weight {shown('weight', m.weight)})", m.predictions) for m in models),
    ]
    return [part for heading, rows in tables for part in _predicted(heading, rows, columns)]


def _predicted(title: str, rows: list[Prediction], columns: list[str]) -> list[Section]:
    """Categories have only their probabilities."""
    chances = [
        SimpleNamespace(**vars(each) | {"name": row.name, "of": each.name})
        for row in rows
        for each in row.probabilities
    ]
    found = [section(title, rows, *columns)] * (not chances or any(row.mean is not None for row in rows))
    return found + [
        section(f"Probabilities: {title}", chances, "name", "of", "probability", "se", "lower", "upper")
    ] * bool(chances)
