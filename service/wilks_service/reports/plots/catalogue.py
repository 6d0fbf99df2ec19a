"""The plots of each analysis."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name

import numpy as np

from wilks_schemas.problems import Refusal
from wilks_service.reports.context import ReportContext
from wilks_service.reports.plots.grammar import NothingToDraw, Spec, chart, finished, layer, mark
from wilks_service.reports.text.html import Figure


@dataclass(frozen=True)
class Plot:
    drawer: str
    """A module of this package and its function. It is imported when first drawn."""
    caption: str
    needs: str = ""
    """What a result's JSON must contain. Quotes within strings are escaped, so users' text cannot pass for it."""
    unless: str | None = None
    """What it must not contain."""

    def applies_to(self, result: str) -> bool:
        return self.needs in result and not (self.unless and self.unless in result)


_FIT = "The data with the fit. The intervals assume that the model is right."
_CURVES = "The models side by side, over the same data."
_SPREAD = "How widely the data scatter about the fitted mean, beside how widely each model says that they should."
_RESIDUALS = "Quantile residuals. If the model is right, they follow the diagonal and scatter evenly about zero."
_UNPENALISED = '"penalty":null'
_MIXED = '"random_effects":[{'
_EFFECTS = Plot("groups:effects", "Each group's effect. A group with few rows is drawn further towards zero.", _MIXED)
_CRITERIA = Plot("rankings:criteria", "Each model's distance from the best, and its weight among these candidates.")
_ELPD = Plot("rankings:elpd", "How each model predicts rows that it was not fitted to, against the one ranked first.")
_PARETO = Plot("posteriors:pareto_k", "Each row's Pareto k. Above the line, importance sampling is unreliable.")
_DIAGRAM = "The causal diagram, with each variable's role and the open paths from exposure to outcome."
_CAUSAL = {"diagram": Plot("diagrams:diagram", _DIAGRAM, '"causal":{')}

PLOTS: dict[str, dict[str, Plot]] = {
    "fits": {
        "fit": Plot("curves:fit", _FIT, _UNPENALISED),
        "coefficients": Plot("intervals:coefficients", "Each estimate, with its Wald interval if it has one."),
        "groups": Plot("groups:curves", "Each group's data and its own fit, beside the average over groups.", _MIXED),
        "effects": _EFFECTS,
        "spread": Plot("checks:spread", _SPREAD, _UNPENALISED),
        "residuals": Plot("checks:residuals", _RESIDUALS, _UNPENALISED, unless='"distribution":"quasi'),
    },
    "comparisons": {
        "criteria": _CRITERIA,
        "fit": Plot("curves:fit", _FIT),
        "curves": Plot("overlays:curves", _CURVES),
        "tests": Plot(
            "rankings:tests", "Each test statistic, against those that the reduced model gives.", '"tests":[{'
        ),
        "spread": Plot("checks:spread", _SPREAD),
        "residuals": Plot("checks:residuals", _RESIDUALS),
        **_CAUSAL,
    },
    "profiles": {"profiles": Plot("surfaces:profiles", "An interval ends where its profile meets the cutoff.")},
    "regions": {"region": Plot("surfaces:region", "Contours of the likelihood, and the region.", '"extent":[{')},
    "predictions": {"fit": Plot("curves:fit", _FIT), "curves": Plot("overlays:curves", _CURVES, '"models":[{')},
    "bootstraps": {"intervals": Plot("intervals:bootstrap", "Each interval, with and without its correction.")},
    "diagnostics": {"residuals": Plot("checks:residuals", _RESIDUALS), "spread": Plot("checks:spread", _SPREAD)},
    "subsets": {
        "criteria": _CRITERIA,
        "importance": Plot("rankings:importance", "The summed weight of the subsets that hold each term."),
        **_CAUSAL,
    },
    "regularizations": {
        "paths": Plot("penalties:paths", "How each coefficient shrinks as the penalty grows."),
        "cross-validation": Plot("penalties:held_out", "The held-out error at each penalty, with its standard error."),
        **_CAUSAL,
    },
    "cross-validations": {"elpd": _ELPD, **_CAUSAL},
    "simulations": {
        "predictions": Plot("simulations:predictions", "How predictions vary between studies.", '"models":[{'),
        "errors": Plot("simulations:errors", "Each model's error, as bias and variance.", '"models":[{'),
        "selection": Plot("simulations:selection", "How often each method picks each term.", '"selection":[{'),
    },
    "terms": {
        "terms": Plot("terms:tests", "The evidence for each term, after those that do not contain it."),
        **_CAUSAL,
    },
    "means": {
        "means": Plot("means:means", "Each interval is for one figure. To compare two, see their contrast."),
        "contrasts": Plot("means:contrasts", "An interval that misses the line shows a difference.", '"contrasts":[{'),
    },
    "dags": {"diagram": Plot("diagrams:diagram", _DIAGRAM)},
    "posteriors": {
        "intervals": Plot("intervals:posterior", "Each posterior median, with its central interval."),
        "densities": Plot("posteriors:densities", "Where a posterior follows its prior, the data have said little."),
        "effects": _EFFECTS,
        "traces": Plot("posteriors:traces", "Each chain's draws in order. Chains that have mixed look alike."),
    },
    "bayesian-comparisons": {
        "elpd": _ELPD,
        "intervals": Plot("intervals:posteriors", "Posterior intervals side by side, under each model and its priors."),
        "pareto-k": _PARETO,
        **_CAUSAL,
    },
    "loo": {"pareto-k": _PARETO},
    "model-probabilities": {
        "inclusion": Plot("rankings:inclusion", "Each term's posterior probability of being in the model."),
        "models": Plot("rankings:probabilities", "The most probable subsets, if one of them is true."),
    },
}


def plots_of(analysis: str, result: str | None) -> dict[str, Plot]:
    """The plots that apply to a result. They are found in the text of its JSON, which is not parsed."""
    return {name: plot for name, plot in PLOTS.get(analysis, {}).items() if result and plot.applies_to(result)}


def spec_of(context: ReportContext, plot: Plot) -> Spec:
    """A plot's Vega-Lite spec.

    One with nothing to show is a picture of the reason, so that every plot's path answers.
    """
    try:
        with np.errstate(all="ignore"):
            return finished(resolve_name(f"{__package__}.{plot.drawer}")(context), plot.caption)
    except NothingToDraw as nothing:
        reason = str(nothing)
    except Refusal as refusal:
        if refusal.problem.status not in (404, 422):
            raise
        reason = refusal.problem.detail
    note = layer(mark("text", limit=900), [{"text": f"This plot is not drawn. {reason}"}], text={"field": "text"})
    return finished(chart([note], height=40) | {"usermeta": {"not_drawn": reason}}, reason)


def is_drawn(spec: Spec) -> bool:
    return "usermeta" not in spec


def figure_of(name: str, spec: Spec, svg_of: Callable[[Spec], bytes]) -> Figure:
    if not is_drawn(spec):
        return Figure(name, f"The plot `{name}` is not drawn. {spec['description']}", None)
    return Figure(name, spec["description"], svg_of(spec).decode())
