"""How each kind of result is laid out. Every format reads this one table."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from wilks_engine.phrases import quoted
from wilks_schemas.analyses import ANALYSES
from wilks_schemas.base import Result
from wilks_service.reports.text import (
    bayesian_sections,
    bayesian_sentences,
    causal_sections,
    effect_sections,
    effect_sentences,
    likelihood_sections,
    likelihood_sentences,
    selection_sections,
    selection_sentences,
)
from wilks_service.reports.text.eligibility import ruled_out
from wilks_service.reports.text.sections import Section


@dataclass(frozen=True)
class Layout:
    title: str
    main_table: str
    """The field that CSV gives unless another is asked for."""
    sections: Callable[[Any], list[Section]]
    sentences: Callable[[Any], Iterable[str]]
    details: Callable[[Any], list[Section]] = lambda _: []
    """Further tables that a report has room for, and a terminal has not."""


LAYOUTS = {
    "fits": Layout("Maximum likelihood fit", "coefficients", likelihood_sections.fit, likelihood_sentences.fit),
    "comparisons": Layout(
        "Comparison of models",
        "table",
        likelihood_sections.comparison,
        likelihood_sentences.comparison,
        likelihood_sections.estimates,
    ),
    "profiles": Layout("Profile intervals", "intervals", likelihood_sections.profile, likelihood_sentences.profile),
    "regions": Layout("Joint likelihood region", "extent", likelihood_sections.region, likelihood_sentences.region),
    "predictions": Layout(
        "Predictions", "predictions", likelihood_sections.prediction, likelihood_sentences.prediction
    ),
    "bootstraps": Layout(
        "Bootstrap intervals", "intervals", likelihood_sections.bootstrap, likelihood_sentences.bootstrap
    ),
    "diagnostics": Layout("Checks of fit", "checks", likelihood_sections.diagnostics, likelihood_sentences.diagnostics),
    "subsets": Layout("All subsets", "table", selection_sections.subsets, selection_sentences.subsets),
    "regularizations": Layout(
        "Penalised path", "coefficients", selection_sections.regularization, selection_sentences.regularization
    ),
    "cross-validations": Layout(
        "Cross-validation", "table", selection_sections.cross_validation, selection_sentences.cross_validation
    ),
    "simulations": Layout("Simulation study", "models", selection_sections.simulation, selection_sentences.simulation),
    "terms": Layout("Tests of terms", "terms", effect_sections.terms, effect_sentences.terms),
    "means": Layout("Marginal means", "means", effect_sections.means, effect_sentences.means),
    "dags": Layout("Causal diagram", "variables", causal_sections.dag, selection_sentences.dag),
    "posteriors": Layout("Posterior", "coefficients", bayesian_sections.posterior, bayesian_sentences.posterior),
    "bayesian-comparisons": Layout(
        "Bayesian comparison",
        "table",
        bayesian_sections.comparison,
        bayesian_sentences.comparison,
        bayesian_sections.estimates,
    ),
    "loo": Layout("Leave-one-out", "summary", bayesian_sections.loo, bayesian_sentences.loo),
    "model-probabilities": Layout(
        "Probabilities of models",
        "inclusion",
        bayesian_sections.model_probabilities,
        bayesian_sentences.model_probabilities,
    ),
}


def layout_of(result: Result) -> Layout:
    return next(LAYOUTS[name] for name, analysis in ANALYSES.items() if isinstance(result, analysis.result))


def sections(result: Result, *, detailed: bool = False) -> list[Section]:
    layout = layout_of(result)
    return [part for part in (*layout.sections(result), *(layout.details(result) if detailed else ())) if part.rows]


def sentences(result: Result) -> list[str]:
    causal = getattr(result, "causal", None)
    advice = [f"{causal.advice} {selection_sentences.DIAGRAM}"] if causal else []
    if barred := ruled_out(result):
        advice.insert(
            0,
            f"The diagram rules out {quoted(barred, 3)} for this question. "
            "A model can predict better and still give a biased effect.",
        )
    return [*layout_of(result).sentences(result), *advice]
