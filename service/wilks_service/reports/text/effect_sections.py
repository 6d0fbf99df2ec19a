"""What to show of the tests of terms, and of marginal means."""

from wilks_engine.row_labels import word
from wilks_schemas.means import MeansResult
from wilks_schemas.terms import TermsResult
from wilks_service.reports.text import causal_sections
from wilks_service.reports.text.sections import Section, filled, percent, section, shown


def terms(result: TermsResult) -> list[Section]:
    facts = [result.distribution, f"n = {result.n}", *["REML"] * result.reml]
    facts += [f"c-hat = {shown('', result.c_hat)}"] * (result.c_hat is not None)
    facts += [f"seed {result.seed}"] * (result.seed is not None)
    rows = result.terms
    columns = ["name", "df", "statistic", *filled(rows, "residual_df"), "p_value", "method", *filled(rows, "delta_aic")]
    judged = section("Which terms are effects", [row for row in rows if row.reason], "name", "effect", "reason")
    for cells in judged.rows:
        cells[1] = cells[1].replace("NA", "none")
    return [
        section(f"Type II tests ({', '.join(facts)})", rows, *columns),
        section("Notes", [row for row in rows if row.note], "name", "note"),
        judged,
        *causal_sections.advice(result.causal),
    ]


def means(result: MeansResult) -> list[Section]:
    level, rows, contrasts = percent(result.level), result.means, result.contrasts
    adjusted = f", with {level} intervals and p-values by {adjustment_name(result)}"
    others = [[name, "averaged over"] for name in result.averaged_over]
    others += [[name, f"held at {word(value)}"] for name, value in result.held.items()]
    columns = ["name", "estimate", "se", *filled(rows, "df"), "lower", "upper"]
    ratios = section(
        f"Ratios of {result.ratios_of}",
        contrasts if result.ratios_of else [],
        "name",
        "ratio",
        "ratio_lower",
        "ratio_upper",
    )
    return [
        section(f"{heading(result)}, with {level} intervals", rows, *columns, *filled(rows, "statistic", "p_value")),
        section(f"Differences{on_scale(result)}{adjusted}", contrasts, *columns, "statistic", "p_value"),
        ratios,
        Section("Other columns", ["name", "is"], others, [True, True]),
    ]


def heading(result: MeansResult) -> str:
    """What the figures are."""
    if result.slope:
        return f"Slopes of {result.quantity} along {result.slope}{on_scale(result)}"
    return f"Marginal means of {result.quantity}"


def on_scale(result: MeansResult) -> str:
    return "" if result.link == "identity" else f" on the {result.link} scale"


def adjustment_name(result: MeansResult) -> str:
    return f"{(result.adjustment or '').title()}'s method"
