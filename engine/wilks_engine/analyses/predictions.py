"""The analysis behind `/v1/predictions`."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from wilks_engine.comparison.candidates import Candidates, fit_candidates
from wilks_engine.distributions.base import Distribution
from wilks_engine.formula.tree import names_in
from wilks_engine.inference import criteria
from wilks_engine.inference.fit import require_maximum
from wilks_engine.inference.notices import fit_notices
from wilks_engine.inference.overdispersion import common_dispersion, dispersion, overdispersion_notices
from wilks_engine.inference.prediction.events import events_of
from wilks_engine.inference.prediction.forecast import ORDERS, Forecast, forecast
from wilks_engine.inference.prediction.grid import automatic_grid, check_spelling, completed
from wilks_engine.inference.prediction.grouped import grouped_forecast
from wilks_engine.inference.prediction.mixture import summarise
from wilks_engine.inference.prediction.notices import (
    assumed_precisions,
    extrapolation,
    held_columns,
    undetermined,
    unseen_groups,
)
from wilks_engine.inference.prediction.predictand import Predictand, predictand, response_name
from wilks_engine.inference.reference import inference_used, reference_of
from wilks_engine.model.binding import BoundModel, bind_request, integration_of
from wilks_engine.model.new_rows import NewRows, bind_new_rows, blamed_on, columns_read, group_columns, new_evaluator
from wilks_engine.model.response_scale import on_one_scale
from wilks_engine.progress import Progress, portion
from wilks_engine.row_labels import labelled_rows
from wilks_engine.table import Table, Tables
from wilks_schemas import limits
from wilks_schemas.predictions import ModelPredictions, Prediction, PredictionRequest, PredictionResult, Probability
from wilks_schemas.problems import Refusal, within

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
    _check_averageable(models, request)
    with within("of"):
        wanted = _predictands(models, request.of)
    table, names, held, along = _rows(request, tables, models, wanted)

    def on_rows(each: Predictand) -> NewRows:
        with blamed_on("at"):
            return bind_new_rows(each.model, new_evaluator(each.model, table), np.arange(table.rows))

    new = list(map(on_rows, wanted))
    if (cells := table.rows * len(request.above)) > 20 * limits.POINTS or (cells and models[0].spec.statement.levels):
        detail = f"`above` takes up to {20 * limits.POINTS:,} probabilities in all, of a response that is a number."
        raise Refusal("invalid_request", detail, "Ask for fewer, or leave it out.", field="above")
    found = fitted(models, portion(progress, 0.0, 0.5))
    fits = [require_maximum(fit) for fit in found.fits]
    if quasi_family := models[0].distribution.is_quasi:
        new = [on_rows(predictand(fits[0].model, request.of))]
    common, quasi = common_dispersion(fits, request.criterion, request.c_hat), request.criterion.startswith("q")
    k = np.array([fit.k for fit in fits])
    scores = criteria.all_criteria(found.logliks, k, models[0].likelihood.n, common.for_criteria)
    weights = criteria.deltas_and_weights(scores[request.criterion])[1] if len(fits) > 1 else np.ones(1)
    if np.isnan(weights).any():
        detail = (
            f"The criterion is undefined for `{models[int(np.argmax(np.isnan(weights)))].name}`, so it has no weight."
        )
        raise Refusal("invalid_request", detail, "Leave that model out, or use `aic`.", field="criterion")
    points = labelled_rows(table, names)
    references = [reference_of(fit, request.inference, common.scale) for fit in fits]

    def forecast_of(at: int, distribution: Distribution, points: tuple[int, ...]) -> Forecast:
        if groups := new[at].groups:
            return grouped_forecast(references[at], new[at], groups, distribution, average=request.group == "average")
        return forecast(references[at], new[at], distribution, points)

    categorical = bool(models[0].spec.statement.levels) and not request.of
    events = [{} if request.of else events_of(fit.model, request.above) for fit in fits]
    forecasts = [forecast_of(at, each.distribution, orders) for at, each in enumerate(wanted) if not categorical]
    chances = {name: [forecast_of(at, own[name], (1,)) for at, own in enumerate(events)] for name in events[0]}

    def predictions(members: list[int]) -> list[Prediction]:
        shares = weights[members] / weights[members].sum() if len(members) > 1 else np.ones(1)
        columns = dict.fromkeys(_FIGURES, np.full(table.rows, np.nan))
        if not categorical:
            # A quasi-likelihood has a mean and a variance, but no quantiles.
            effort = 0 if common.scale > 1 or quasi_family or request.of else band_effort
            columns = summarise([forecasts[at] for at in members], shares, request.level, effort)
        columns |= {"sd": np.full(table.rows, np.nan)} if request.of else {}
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
    notices += assumed_precisions([each.model for each in wanted], table) + unseen_groups(models, table, request.group)
    (_, typical), *_ = labelled_rows(table.take(slice(1)), held)
    notices += held_columns(typical) if "at" in tables else []
    return PredictionResult(
        response=response_name(models[0]),
        of=request.of,
        held=typical,
        level=request.level,
        inference=inference_used(references),
        integration=integration_of(*models),
        group=request.group if any(model.random for model in models) else None,
        along=along,
        predictions=average,
        models=each,
        warnings=notices + extrapolation(models[0], table, names) + undetermined(average, scatter=not request.of),
    )


def _check_averageable(models: list[BoundModel], request: PredictionRequest) -> None:
    described = [(model.spec, model.likelihood.observed) for model in models]
    if not request.of and not on_one_scale(described):
        odd = next(model for count, model in enumerate(models, 1) if not on_one_scale(described[:count]))
        detail = f"`{odd.name}` predicts on another scale than the other models, so they cannot be averaged."
        hint = "Give all one response, and one `size`. For `log(y)`, use the lognormal distribution on `y`."
        raise Refusal("incomparable_models", detail, hint, field=odd.field)


def _predictands(models: list[BoundModel], of: str | None) -> list[Predictand]:
    """A binomial GLM takes the `size` of any model beside it, so that both predict counts."""
    size, found = next(filter(None, (model.spec.statement.trials for model in models)), None), []
    for model in models:
        statement = replace(model.spec.statement, trials=size)
        sized = replace(model, spec=replace(model.spec, statement=statement))
        found.append(
            predictand(sized if statement.distribution.has_trials and not model.spec.statement.trials else model, of)
        )
    return found


def _rows(
    request: PredictionRequest, tables: Tables, models: list[BoundModel], wanted: list[Predictand]
) -> tuple[Table, list[str], list[str], str | None]:
    """The new rows; the columns that tell of them; those that are held; and any that they run along."""
    needed = list(dict.fromkeys(name for each in wanted for name in each.columns))
    precisions = (name for each in wanted if (tree := each.model.spec.precisions) for name in names_in(tree))
    optional = list(dict.fromkeys([*precisions, *group_columns(models)]))
    if "at" in tables:
        table, along = tables["at"], None
        if table.rows > limits.POINTS:
            detail = f"`at` has {table.rows:,} rows; the limit is {limits.POINTS:,}."
            raise Refusal("limit_exceeded", detail, "Ask for them in parts.", field="at")
        with blamed_on("at"):
            check_spelling(models, table, needed)
        held = [name for name in needed if name not in table.columns]
    else:
        table, along = automatic_grid(models, request.along, request.steps, needed)
        held = [name for name, column in table.columns.items() if name != along and not np.ptp(column.values)]
    names = [name for name in dict.fromkeys([*needed, *optional]) if name in table.columns]
    given = Table({name: table.columns[name] for name in names}, table.rows)
    return completed(models, given, columns_read(models)), list(dict.fromkeys([*names, *held])), held, along
