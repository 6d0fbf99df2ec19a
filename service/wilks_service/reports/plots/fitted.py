"""What the plots of a fit share: each model's predictions, the points, and which columns the axes show."""

from dataclasses import dataclass

from wilks_engine.formula.tree import names_in
from wilks_engine.phrases import listed
from wilks_engine.row_labels import settings
from wilks_schemas.base import Cell
from wilks_schemas.predictions import Prediction, PredictionResult
from wilks_service.reports.context import ReportContext
from wilks_service.reports.plots import grammar as g
from wilks_service.reports.plots.exposures import at_held_offset, per_trial, size_off_the_axes
from wilks_service.reports.plots.observations import Observations, Sample
from wilks_service.reports.plots.rankings import ineligible


@dataclass(frozen=True)
class Fitted:
    result: PredictionResult
    curves: dict[str, list[Prediction]]
    """By model. One model, or an average, has no name."""
    sample: Sample
    along: str | None
    factors: list[str]
    held: dict[str, Cell]
    """The columns at one value, in which the points still differ."""
    rescaled: bool
    """Whether the points were put on the footing of an offset or of one trial."""
    notes: list[str]

    @property
    def is_one_distribution(self) -> bool:
        """Whether all rows share one fitted distribution, which a histogram can show."""
        return not (self.along or self.factors or self.rescaled or self.result.of)


def fitted(context: ReportContext, seen: Observations, *, each_model: bool, **options: object) -> Fitted:
    """`options` go to the predictions, where the result is not itself a prediction."""
    own = context.analysis == "predictions"
    result: PredictionResult = context.result if own else seen.predictions(level=context.request.level, **options)
    each, curves = {model.name: model.predictions for model in result.models}, {"": result.predictions}
    if each_model:
        each = each or {seen.leaders[0].name: result.predictions}
        curves = {spec.name: each[spec.name] for spec in seen.leaders if spec.name in each}
    sample, grid = seen.sample(g.MOST_POINTS // min(len(curves), 2)), [row.at for row in result.predictions]
    varied = [name for name in grid[0] if len({at[name] for at in grid}) > 1]
    # An automatic grid that runs along nothing has only groups, whatever they hold.
    scales = (name for name in varied if sample.table.columns[name].kind in ("numeric", "date"))
    along = result.along or (next(scales, None) if own and context.request.at else None)
    held, allowed_for = {name: value for name, value in grid[0].items() if name not in (*varied, along)}, set[str]()
    if result.of:
        sample = sample.without_points("probability of " * (result.of in seen.leaders[0].statement.levels) + result.of)
    elif size := size_off_the_axes(seen, sample, [along, *varied]):
        sample, allowed_for = sample.as_proportions(), set(names_in(size))
        curves = {name: per_trial(rows, size) for name, rows in curves.items()}
    else:
        sample, allowed_for = at_held_offset(seen, sample, held)
    held = {name: value for name, value in held.items() if name not in allowed_for}
    apart = [] if own else seen.on_other_scales
    notes = [
        f"The mean is {'the average over groups' if result.group == 'average' else 'that of a typical group'}."
        * any(row.group_lower is not None for row in result.predictions),
        f"The {len(each) - 1} best models, and the last."
        * (not own and 1 < len(each) == len(seen.leaders) < len(context.result.table)),
        f"Left out, as predicting on another scale: {listed(apart, 3)}." * bool(apart),
        ineligible(context),
        f"Predicted at {listed(settings(held), 4)}.{' The points have their own values.' * (not result.of)}"
        * bool(held),
        sample.note,
    ]
    factors = [name for name in varied if name != along]
    return Fitted(result, curves, sample, along, factors, held, bool(allowed_for), notes)
