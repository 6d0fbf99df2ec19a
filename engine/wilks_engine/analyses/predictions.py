"""The analysis behind `/v1/predictions`."""

import math
from collections.abc import Callable

import numpy as np

from wilks_engine.comparison.candidates import Candidates, fit_candidates
from wilks_engine.distributions.base import Distribution
from wilks_engine.formula.tree import names_in, spell
from wilks_engine.inference import criteria
from wilks_engine.inference.fit import require_maximum
from wilks_engine.inference.notices import fit_notices
from wilks_engine.inference.overdispersion import common_dispersion, dispersion, overdispersion_notices
from wilks_engine.inference.prediction.events import events_of
from wilks_engine.inference.prediction.forecast import ORDERS, Forecast, forecast
from wilks_engine.inference.prediction.grid import automatic_grid
from wilks_engine.inference.prediction.grouped import grouped_forecast
from wilks_engine.inference.prediction.mixture import summarise
from wilks_engine.inference.reference import inference_used, reference_of
from wilks_engine.model.binding import BoundModel, bind_request, integration_of
from wilks_engine.model.new_rows import bind_new_rows, blamed_on, columns_read, group_columns, new_evaluator
from wilks_engine.model.response import assumed_precision
from wilks_engine.model.response_scale import on_one_scale
from wilks_engine.model.specification import Specification
from wilks_engine.phrases import counted, listed, quoted
from wilks_engine.progress import Progress, portion
from wilks_engine.row_labels import labelled_rows
from wilks_engine.table import Table, Tables
from wilks_schemas import limits
from wilks_schemas.base import Notice
from wilks_schemas.predictions import ModelPredictions, Prediction, PredictionRequest, PredictionResult, Probability
from wilks_schemas.problems import Refusal

_NEGLIGIBLE_WEIGHT = 1e-9
_FIGURES = ("mean", "se", "lower", "upper", "sd", "prediction_lower", "prediction_upper")


def run_prediction(
    request: PredictionRequest,
    tables: Tables,
    progress: Progress,
    fitted: Callable[[list[BoundModel], Progress], Candidates] = fit_candidates,
    *,
    band_effort: float = math.inf,
    orders: tuple[int, ...] = ORDERS,
    averaged: bool = True,
) -> PredictionResult:
    """The options are for plots. Unless `averaged`, the best model's predictions take the place of the average."""
    models, notices = bind_request(request, tables["data"])
    table, along = (tables["at"], None) if "at" in tables else automatic_grid(models, request.along, request.steps)
    if table.rows > limits.POINTS:
        detail = f"`at` has {table.rows:,} rows; the limit is {limits.POINTS:,}."
        raise Refusal("limit_exceeded", detail, "Ask for them in parts.", field="at")
    with blamed_on("at"):
        new = [bind_new_rows(model, new_evaluator(model, table), np.arange(table.rows)) for model in models]
    _check_averageable(models)
    if (cells := table.rows * len(request.above)) > 20 * limits.POINTS or (cells and models[0].spec.statement.levels):
        detail = f"`above` takes up to {20 * limits.POINTS:,} probabilities in all, of a response that is a number."
        raise Refusal("invalid_request", detail, "Ask for fewer, or leave it out.", field="above")
    found = fitted(models, portion(progress, 0.0, 0.5))
    fits = [require_maximum(fit) for fit in found.fits]
    common, quasi = common_dispersion(fits, request.criterion, request.c_hat), request.criterion.startswith("q")
    k = np.array([fit.k for fit in fits])
    scores = criteria.all_criteria(found.logliks, k, models[0].likelihood.n, common.for_criteria)
    weights = criteria.deltas_and_weights(scores[request.criterion])[1] if len(fits) > 1 else np.ones(1)
    if np.isnan(weights).any():
        detail = (
            f"The criterion is undefined for `{models[int(np.argmax(np.isnan(weights)))].name}`, so it has no weight."
        )
        raise Refusal("invalid_request", detail, "Leave that model out, or use `aic`.", field="criterion")
    names = columns_read(models)
    precisions = (name for model in models if model.spec.precisions for name in names_in(model.spec.precisions))
    optional = (*precisions, *group_columns(models))
    names = list(dict.fromkeys([*names, *(name for name in optional if name in table.columns)]))
    points = labelled_rows(table, names)
    references = [reference_of(fit, request.inference, common.scale) for fit in fits]

    def forecast_of(at: int, distribution: Distribution, points: tuple[int, ...]) -> Forecast:
        if groups := new[at].groups:
            return grouped_forecast(references[at], new[at], groups, distribution, average=request.group == "average")
        return forecast(references[at], new[at], distribution, points)

    categorical, events = bool(models[0].spec.statement.levels), [events_of(fit.model, request.above) for fit in fits]
    forecasts = [forecast_of(at, fit.model.distribution, orders) for at, fit in enumerate(fits) if not categorical]
    chances = {name: [forecast_of(at, own[name], (1,)) for at, own in enumerate(events)] for name in events[0]}

    def predictions(members: list[int]) -> list[Prediction]:
        shares = weights[members] / weights[members].sum() if len(members) > 1 else np.ones(1)
        columns = dict.fromkeys(_FIGURES, np.full(table.rows, np.nan))
        if not categorical:
            # A quasi-likelihood has a mean and a variance, but no quantiles.
            effort = 0 if common.scale > 1 else band_effort
            columns = summarise([forecasts[at] for at in members], shares, request.level, effort)
        of_events = {
            name: summarise([own[at] for at in members], shares, request.level, 0) for name, own in chances.items()
        }
        return [
            Prediction(
                name=label,
                at=cells,
                probabilities=[
                    Probability(
                        name=name, probability=own["mean"][row], **{key: own[key][row] for key in _FIGURES[1:4]}
                    )
                    for name, own in of_events.items()
                ],
                **{name: values[row] for name, values in columns.items()},
            )
            for row, (label, cells) in enumerate(points)
        ]

    each = []
    for at in np.argsort(-weights, kind="stable").tolist() if request.models else ():
        each.append(ModelPredictions(name=models[at].name, weight=weights[at], predictions=predictions([at])))
        progress(0.5 + 0.3 * len(each) / len(models))
    weighty = np.flatnonzero(weights > _NEGLIGIBLE_WEIGHT).tolist()
    average = each[0].predictions if each and not averaged else predictions(weighty)
    best = fits[int(np.argmax(weights))]
    notices += found.notices() if request.models else fit_notices(best)
    notices += common.notices if quasi else overdispersion_notices(best, dispersion(best))
    notices += _assumed_precisions(models, table) + _unseen_groups(models, table, request.group)
    return PredictionResult(
        response=_response_name(models[0].spec),
        level=request.level,
        inference=inference_used(references),
        integration=integration_of(*models),
        group=request.group if any(model.random for model in models) else None,
        along=along,
        predictions=average,
        models=each,
        warnings=notices + _extrapolation(models[0], table, columns_read(models)) + _undetermined(average),
    )


def _check_averageable(models: list[BoundModel]) -> None:
    described = [(model.spec, model.likelihood.observed) for model in models]
    for count, model in enumerate(models, 1):
        if not on_one_scale(described[:count]):
            detail = f"`{model.name}` predicts on another scale than the other models, so they cannot be averaged."
            hint = "Give all one response, and one `size`. For `log(y)`, use the lognormal distribution on `y`."
            raise Refusal("incomparable_models", detail, hint, field=model.field)


def _assumed_precisions(models: list[BoundModel], table: Table) -> list[Notice]:
    return [
        Notice(
            code="default_argument",
            message=f"The new rows give no `{spell(tree)}`, so each is taken to have the precision {assumed:.4g}. "
            "The scatter of one observation depends on that; to choose it, put its columns in `at`.",
            model=model.name,
        )
        for model in models
        if (tree := model.spec.precisions) and (assumed := assumed_precision(model.spec, new_evaluator(model, table)))
    ]


def _unseen_groups(models: list[BoundModel], table: Table, group: str) -> list[Notice]:
    """A misspelt level would otherwise pass for a new group without a word."""
    messages = []
    for grouping in {each.grouping.name: each.grouping for model in models for each in model.random}.values():
        if all(name in table.columns for tree in grouping.factors for name in names_in(tree)):
            data = new_evaluator(models[0], table)
            named = ~np.any([np.isnan(data.variable(tree).values) for tree in grouping.factors], axis=0)
            if rows := (np.flatnonzero(named & (grouping.find(data, np.arange(table.rows)) < 0)) + 1).tolist():
                messages.append(
                    f"The fit never saw the `{grouping.name}` of {counted(len(rows), 'row')} ({listed(rows)}), so that "
                    f"is taken as a new group, and the mean is the {group} one."
                )
    return [Notice(code="extrapolation", message=message) for message in messages]


def _extrapolation(model: BoundModel, table: Table, names: list[str]) -> list[Notice]:
    beyond = {}
    for name in names:
        fitted, new = model.data.table.columns[name].take(model.rows), table.columns[name]
        if fitted.kind == new.kind == "numeric":
            low, high = np.nanmin(fitted.values), np.nanmax(fitted.values)
            if np.any((new.values < low) | (new.values > high)):
                beyond[name] = f"{low:g} to {high:g}"
    message = (
        f"Some rows lie outside the fitted range of {quoted(beyond)} ({listed(beyond.values())}). The intervals there "
        "assume that the model's form still holds."
    )
    return [Notice(code="extrapolation", message=message)] if beyond else []


def _undetermined(predictions: list[Prediction]) -> list[Notice]:
    rows = [
        at + 1
        for at, row in enumerate(predictions)
        if None in ([part.se for part in row.probabilities] or (row.mean, row.se, row.sd))
    ]
    message = (
        f"Some figures are null in {counted(len(rows), 'row')} ({listed(rows)}). There the model leaves its valid "
        "range, or they depend on an estimate that is infinite, aliased or not determined by the data."
    )
    return [Notice(code="undetermined_prediction", message=message)] if rows else []


def _response_name(spec: Specification) -> str:
    upper = spec.censoring and spec.censoring.trees.get("upper")
    return f"Between {spell(spec.response)} and {spell(upper)}" if upper else spell(spec.response)
