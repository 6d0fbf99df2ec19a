"""What to show of each kind of result, as titled tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import singledispatch

from pydantic import BaseModel

from wilks_schemas.base import Result
from wilks_schemas.bootstraps import BootstrapResult
from wilks_schemas.comparisons import ComparisonResult
from wilks_schemas.diagnostics import DiagnosticsResult
from wilks_schemas.fits import FitResult
from wilks_schemas.predictions import PredictionResult
from wilks_schemas.profiles import Limits, ProfileResult
from wilks_schemas.regions import RegionResult

_FIXED = {"loglik": 2, "nll": 4, "deviance": 2, "delta": 2, "weight": 3} | dict.fromkeys(
    ["aic", "aicc", "bic", "qaic", "qaicc"], 2
)
"""Decimal places of the figures for which only differences matter. Others get five significant digits."""


@dataclass(frozen=True)
class Section:
    title: str
    columns: list[str]
    rows: list[list[str]]
    is_text: list[bool]
    """For each column, whether it holds words, which line up on the left."""


def shown(name: str, value: object) -> str:
    if value is None:
        return "NA"
    if not isinstance(value, float):
        return str(value)
    if name in ("p_value", "p_adjusted"):
        return "<1e-15" if value < 1e-15 else f"{value:#.3g}"
    return f"{value:.{_FIXED[name]}f}" if name in _FIXED and abs(value) < 1e12 else f"{value:.5g}"


def section(title: str, rows: Iterable[BaseModel], *columns: str) -> Section:
    values = [[getattr(row, column) for column in columns] for row in rows]
    cells = [list(map(shown, columns, row)) for row in values]
    return Section(
        title, list(columns), cells, [any(isinstance(row[at], str) for row in values) for at in range(len(columns))]
    )


@singledispatch
def sections(result: Result) -> list[Section]:
    raise TypeError(type(result))


@sections.register
def _fit(result: FitResult) -> list[Section]:
    status = ["status"] if any(row.status != "estimated" for row in result.coefficients) else []
    columns = ["name", "estimate", "se", "wald_lower", "wald_upper", *status]
    return [
        section(f"{result.name} ({result.distribution})", [result], "n", "k", "loglik", "aic", "aicc", "bic", "status"),
        section(f"Coefficients, with {100 * result.level:g}% Wald intervals", result.coefficients, *columns),
    ]


@sections.register
def _comparison(result: ComparisonResult) -> list[Section]:
    criterion = result.criterion
    dispersion = f", c-hat = {shown('', result.c_hat)}" if criterion.startswith("q") else ""
    title = f"Models by {criterion.upper().replace('CC', 'Cc')} (n = {result.n}{dispersion})"
    seed = "" if result.seed is None else f" (seed {result.seed})"
    return [
        section(title, result.table, "name", "k", "loglik", criterion, "delta", "weight"),
        *causal_sections.question_sections(result),
        section(f"Likelihood ratio tests{seed}", result.tests, "name", "deviance", "df", "p_value", "method"),
    ]


def _limits(title: str, level: float, rows: Sequence[Limits], *further: str) -> Section:
    irregular = any((row.lower_status, row.upper_status) != ("found", "found") for row in rows)
    columns = ["name", "estimate", "lower", "upper", *further, *["lower_status", "upper_status"] * irregular]
    return section(f"{100 * level:g}% {title}", rows, *columns)


@sections.register
def _profile(result: ProfileResult) -> list[Section]:
    return [_limits("profile intervals", result.level, result.intervals, "wald_lower", "wald_upper")]


@sections.register
def _region(result: RegionResult) -> list[Section]:
    return [
        _limits(f"joint region (NLL below {shown('nll', result.cutoff)}), by its extent", result.level, result.extent),
        section("The likelihood at the given points", result.points, "name", "nll", "delta", "df", "p_value", "inside"),
    ]


@sections.register
def _bootstrap(result: BootstrapResult) -> list[Section]:
    title = f"bootstrap intervals ({result.replicates:,} replicates, seed {result.seed})"
    return [_limits(title, result.level, result.intervals, "se", "bias", "percentile_lower", "percentile_upper")]


@sections.register
def _diagnostics(result: DiagnosticsResult) -> list[Section]:
    title = f"Checks of {result.name} against {result.replicates:,} simulations (seed {result.seed})"
    columns = ["name", "observed", "expected", "lower", "upper", "p_value", "p_adjusted", "passed"]
    return [section(title, result.checks, *columns)]


@sections.register
def _prediction(result: PredictionResult) -> list[Section]:
    columns = ["name", "mean", "se", "lower", "upper", "sd", "prediction_lower", "prediction_upper"]
    title = f"{result.response}{', averaged over models' * bool(result.models)}, with {100 * result.level:g}% intervals"
    return [
        section(title, result.predictions, *columns),
        *(section(f"{m.name} (weight {shown('weight', m.weight)})", m.predictions, *columns) for m in result.models),
    ]


# Last, because that module builds on this one.
from wilks_service.rendering import causal_sections  # noqa: E402
