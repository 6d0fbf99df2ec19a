"""Sets a simulation study up: the true model on the study's rows, and tables of what it simulates."""

from dataclasses import dataclass, replace

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.base import LIMIT
from wilks_engine.distributions.categories import Categorical
from wilks_engine.distributions.observed import Observed, Sites
from wilks_engine.formula.conversions import as_factor
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.tree import Call, Name, Tree, names_in, spell, unwrapped
from wilks_engine.inference.fit import Fit, require_maximum
from wilks_engine.inference.maximise import maximise
from wilks_engine.inference.resampling import Simulator, observation_places
from wilks_engine.model.binding import BoundModel, bind_models, rebound_to
from wilks_engine.model.likelihood import LARGEST_ARGUMENT, row_wise
from wilks_engine.model.new_rows import group_columns
from wilks_engine.model.response import censoring_columns, response_parts
from wilks_engine.model.specification import Specification, read_models
from wilks_engine.phrases import suggestion
from wilks_engine.seeds import stream
from wilks_engine.table import Column, Table
from wilks_schemas import limits
from wilks_schemas.base import Integration, Notice
from wilks_schemas.problems import Refusal, within
from wilks_schemas.simulations import SimulationRequest

_TRIALS = 50


@dataclass(frozen=True)
class SimulationDesign:
    """What every replicate of a simulation shares: the true model, the predictors and the response's column names."""

    truth: Fit
    """On the study's rows, one for each observation."""
    predictors: Table
    responses: list[str]
    notices: list[Notice]

    def table(self, observed: Observed) -> Table:
        """One simulated dataset: the predictors, with this response. A censored one needs its `censoring_columns`."""
        if self.truth.model.spec.censoring:
            return Table(
                self.predictors.columns | censoring_columns(self.truth.model.spec, observed), self.predictors.rows
            )
        y, trials = observed.y, self.truth.model.likelihood.observed.trials
        values = [y] if len(self.responses) == 1 or trials is None else [y, trials - y]
        made = {name: Column("numeric", column) for name, column in zip(self.responses, values, strict=True)}
        if levels := self.truth.model.spec.statement.levels:
            made = {self.responses[0]: Column("text", y - 1, levels)}
        if (success := self.truth.model.success_level) is not None:
            levels = tuple(self.truth.model.data.learned[f"levels of {spell(Name(self.responses[0]))}"])
            made = {self.responses[0]: Column("text", np.where(y == 1, levels.index(success), 0.0), levels)}
        return Table(self.predictors.columns | made, self.predictors.rows)


def design_simulation(
    request: SimulationRequest, table: Table, seed: int
) -> tuple[SimulationDesign, dict[str, BoundModel]]:
    """The design of a study, and its other models by their fields, bound to one of its datasets.

    Parameters of the truth that are not fixed are estimated from `table`. A study larger than the table cycles through
    its rows, and a smaller one takes one random sample of them.
    """
    specs = read_models(request.located_models())
    for field, spec in specs.items():
        with within(f"{field}.formula"):
            parts = _simulated_parts(spec)
        if spec.censoring != specs["truth"].censoring or list(map(spell, parts)) != list(
            map(spell, _simulated_parts(specs["truth"]))
        ):
            detail = "In a simulation every model needs the truth's own response, and its censoring."
            raise Refusal("incomparable_models", detail, "For `log(y)`, use the lognormal distribution.", field=field)
    responses = _response_columns(specs["truth"])
    for field, spec in specs.items():
        if spec.precisions and names_in(spec.precisions).keys() & responses:
            detail = "These precisions are worked out from the response, which each replicate draws afresh."
            hint = "For scatter that grows with the mean, write it out, as in `dnorm(m, s * m)`."
            raise Refusal("invalid_model", detail, hint, field=f"{field}.precisions")
    if absent := [name for name in responses if name not in table.columns]:
        if len(responses) > 1 or specs["truth"].censoring:
            detail, hint = (
                f"The data has no column `{absent[0]}`.",
                "Write `y ~ dbinom(size = n, prob = …)`. Censoring is copied from the data.",
            )
            raise Refusal("unknown_column", detail, hint, field="truth")
        table = Table(table.columns | {absent[0]: _placeholder(specs["truth"], table.rows)}, table.rows)
    (model, *_), notices = bind_models(
        specs, Evaluator(table), request.subset, request.integration, only=1, keep_impossible=bool(absent)
    )
    if absent and model.names:
        detail = f"`{model.names[0]}` has no value, and the data has no `{absent[0]}` to estimate it from."
        hint = f"Fix it, by a line such as {spell(Name(model.names[0]))} <- 1."
        raise Refusal("invalid_model", detail, hint, field="truth")
    fit = _stated(model) if not model.names else require_maximum(maximise(model))
    places = observation_places(model.likelihood)
    # The first rows of a sorted table would be no small copy of it.
    units = model.likelihood.observed.sites or Sites(np.arange(len(places)))
    size = request.n or units.count
    chosen = np.sort(stream(seed, 11).choice(units.count, size, False)) if size < units.count else np.arange(size)
    visits = units.visits[chosen % units.count]
    of_row = np.repeat(chosen, visits)
    places = places[
        units.order[
            units.starts[of_row % units.count] + np.arange(len(of_row)) - np.repeat(np.cumsum(visits) - visits, visits)
        ]
    ]
    size, cycles = len(places), of_row // units.count
    if len(places) * len(table.columns) > limits.CELLS:
        raise Refusal("limit_exceeded", f"Each study would have over {limits.CELLS:,} cells.", None, field="n")
    if request.save and model.spec.censoring and not censoring_columns(model.spec, model.likelihood.observed):
        hint = 'Write `Surv(time, event)` or `Surv(lo, hi, type = "interval2")`, with plain columns.'
        raise Refusal("invalid_request", "This censoring cannot be saved as columns.", hint, field="save")
    weight = model.spec.frequencies and spell(model.spec.frequencies)
    columns = {name: column.take(model.rows[places]) for name, column in table.columns.items() if name != weight}
    on_rows = replace(model, likelihood=model.likelihood.take(places).with_frequencies(None))
    # Each copy of a site is a new site.
    sites = list(names_in(site)) if (site := model.spec.statement.site) and cycles.any() else []
    if request.extend or sites:
        columns |= _extended(columns, [*request.extend, *sites], cycles, [*group_columns([model]), *sites])
        (data := Evaluator(Table(columns, size))).learned.update(model.data.learned)
        on_rows = rebound_to(replace(model, spec=replace(model.spec, frequencies=None)), data)
        if on_rows.names != model.names:
            detail = "A column that `extend` gives new levels is a fixed factor of the truth too."
            raise Refusal("invalid_request", detail, "Extend only the groups of random terms.", field="extend")
    design = SimulationDesign(replace(fit, model=on_rows), Table(columns, len(places)), responses, notices)
    others = {field: replace(spec, frequencies=None) for field, spec in specs.items() if field != "truth"}
    return design, dict(zip(others, _bound_to_trial(design, others, request.integration, seed), strict=True))


def _extended(columns: dict[str, Column], names: list[str], cycles: Array, groups: list[str]) -> dict[str, Column]:
    """These columns with labels of their own in each cycle: `a.1`, `a.2` and so on."""
    found = {}
    for name in names:
        if name not in groups:
            hint, choices = suggestion(name, groups)
            detail = f"`{name}` makes no groups of a random term of the truth."
            raise Refusal("unknown_column", detail, hint, field="extend", value=name, choices=choices)
        factor = as_factor(columns[name])
        levels = [f"{level}.{at + 1}" for at in range(cycles[-1] + 1) for level in factor.levels]
        found[name] = Column("text", factor.values + cycles * len(factor.levels), tuple(levels))
    return found


def _bound_to_trial(
    design: SimulationDesign, specs: dict[str, Specification], integration: Integration, seed: int
) -> list[BoundModel]:
    """To the first simulated dataset that every model allows."""
    simulator, trials = Simulator(design.truth, _TRIALS, seed, 1), design.truth.model.likelihood.observed.trials
    for part in range(_TRIALS):
        if not np.isfinite((drawn := simulator.draw(part).select(0)).y).all():
            detail = "The true model gives infinite values."
            raise Refusal("invalid_values", detail, "Check its parameters.", field="truth")
        # `poly` and `scale` keep the truth's basis, whatever rows the study has.
        (data := Evaluator(design.table(drawn))).learned.update(design.truth.model.data.learned)
        try:
            bound = bind_models(specs, data, None, integration, aliased_in=("select",))[0] if specs else []
        except Refusal as refusal:
            if (problem := refusal.problem).code != "response_outside_support":
                raise
            continue
        for model in bound:
            if trials is not None and (own := model.likelihood.observed.trials) is not None and np.any(own != trials):
                detail = f"`{model.name}` has other numbers of trials than the truth."
                raise Refusal("incomparable_models", detail, "Give it the same `size`.", field=model.field)
        return bound
    detail = f"The truth simulates values that this model does not allow, in all {_TRIALS} tries. {problem.detail}"
    raise Refusal(problem.code, detail, "Choose a distribution that allows such values.", field=problem.field)


def _simulated_parts(spec: Specification) -> list[Tree]:
    """The response's parts, less failures that follow from the successes, as in `cbind(y, n - y)`."""
    first, *failures = map(unwrapped, response_parts(spec))
    implied = [f for f in failures if isinstance(f, Call) and f.function == "-" and f.arguments[1:] == (first,)]
    return [first, *(part for part in failures if part not in implied)]


def _response_columns(spec: Specification) -> list[str]:
    with within("truth.formula"):
        parts = _simulated_parts(spec)
        if not all(isinstance(part, Name) for part in parts):
            detail = "The true model's response must be a column, so that it can be simulated."
            hint = "Give the transformed values a column of their own."
            raise spec.response.span.refusal("invalid_model", detail, hint)
    return [part.name for part in parts if isinstance(part, Name)]


def _placeholder(spec: Specification, rows: int) -> Column:
    """Values that the distribution allows, which are never looked at."""
    distribution = spec.statement.distribution
    if isinstance(distribution, Categorical):
        detail = f"The data has no column `{spell(spec.response)}`, to show the levels of the response."
        raise Refusal("unknown_column", detail, "Add one that holds each level.", field="truth")
    return Column("numeric", np.full(rows, 0.0 if distribution.discrete else 0.5))


def _stated(model: BoundModel) -> Fit:
    """A model with no free parameter, as a fit."""
    arguments = row_wise(model.likelihood, "A stated truth").arguments(np.empty((1, 0)))
    for values, (name, domain) in zip(arguments, model.distribution.arguments.items(), strict=False):
        valid = (
            (values[0] >= domain.lower)
            & (values[0] <= domain.upper)
            & ((np.abs(values[0]) <= LARGEST_ARGUMENT) | (domain is LIMIT))
        )
        if len(faulty := model.rows[~valid] + 1):
            detail = f"The true `{name}` is out of range in row {faulty[0]}."
            raise Refusal("invalid_values", detail, "Check the fixed values.", field="truth", rows=faulty.tolist())
    return Fit(model, np.empty(0), 0.0, "optimum", (), 0, np.empty((0, 0)), np.empty(0))
