"""What the tests of terms and marginal means say, and what they do not."""

from collections.abc import Iterator

from wilks_engine.phrases import quoted
from wilks_schemas.means import MeansResult
from wilks_schemas.terms import TermsResult
from wilks_service.reports.text.effect_sections import adjustment_name, on_scale
from wilks_service.reports.text.likelihood_sentences import LAPLACE, QUASI, doubts, is_quasi
from wilks_service.reports.text.sections import percent


def terms(result: TermsResult) -> Iterator[str]:
    yield (
        "Each term is tested after all the others, except those that contain it. So the test of `a` ignores `a:b`, "
        "and if that interaction is real, `a` matters whatever its own test says."
    )
    tested = {row.name: row.p_value for row in result.terms if row.p_value is not None}
    if found := [name for name, p in tested.items() if p <= 0.05]:
        yield (
            f"With {quoted(found, 6)}, the model gains more than chance would usually give it (p ≤ 0.05). That does "
            "not say that an effect is large: marginal means and their contrasts give the sizes."
        )
        yield from doubts(result.terms, found)
    if rest := [name for name, p in tested.items() if p > 0.05]:
        yield f"For {quoted(rest, 6)}, the data may show nothing only because they are too few."
    if any(row.delta_aic is not None for row in result.terms):
        yield "`delta_aic` is how much AIC rises without the term. Below 0, AIC prefers to leave it out."
    if is_quasi(result.distribution):
        yield QUASI
    if result.reml:
        yield "The F tests are from a fit by REML, with Satterthwaite's degrees of freedom."
    if result.integration == "laplace":
        yield LAPLACE
    if len(tested) > 1:
        yield f"The {len(tested)} p-values are not adjusted for their number, or for any earlier choice of the model."


def means(result: MeansResult) -> Iterator[str]:
    averaged = f"The levels of {quoted(result.averaged_over)} count equally, however many rows each has. "
    yield (
        f"These are the model's {'slopes' if result.slope else 'means'}, so they may differ from those of the raw "
        f"data. {averaged * bool(result.averaged_over)}They assume that the model is right, and do not show that "
        "changing a predictor would change the response."
    )
    if result.link != "identity" and not result.slope:
        yield f"Averages and intervals are found{on_scale(result)}, and then turned back to the quantity's own."
    if result.typical_group:
        yield "The random effects are at 0, so the figures are those of a typical group."
    if result.contrasts:
        yield (
            f"By {adjustment_name(result)}, the intervals of the differences all hold at once with "
            f"{percent(result.level)} confidence{f', within each level of {quoted(result.by)}' * bool(result.by)}. "
            "Judge a difference by its own interval, and not by whether two others overlap."
        )
    if result.ratios_of:
        yield f"The ratio for `A - B` is A's over B's, so 1 stands for equal {result.ratios_of}."
