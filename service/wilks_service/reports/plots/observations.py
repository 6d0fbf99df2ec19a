"""The rows that a result's models were fitted to, and further analyses of just those rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.observed import Observed
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.terms import RandomTerm
from wilks_engine.formula.tree import Name, names_in, spell, unwrapped
from wilks_engine.model.response import bind_response, fitted_to, response_parts
from wilks_engine.model.response_scale import on_one_scale
from wilks_engine.model.rows import RowChoice, groups_read, predictors_read
from wilks_engine.model.specification import Specification, read_models
from wilks_engine.model.unknowns import Unknown, find_unknowns
from wilks_engine.row_labels import word
from wilks_engine.table import Table
from wilks_schemas.base import Cell
from wilks_schemas.plotted import DensitiesResult, ResidualsResult
from wilks_schemas.predictions import PredictionResult
from wilks_service.reports.context import ReportContext
from wilks_service.reports.plots.grammar import NothingToDraw, thinned


@dataclass(frozen=True)
class Sample:
    """Some of the fitted rows, on the scale of the leading model's predictions."""

    table: Table
    """The columns that the leading models read."""
    y: Array
    title: str
    trials: Array
    """What `y` is a proportion of, or else 1."""
    per_trial: bool
    """Whether predictions are of one trial, as those of a binomial GLM are."""
    weights: Array
    censored: Array
    observed: Observed
    entry: Array | None
    """When each row came under observation, if not at the start."""
    count: int
    """The number of rows before thinning."""

    def as_proportions(self) -> "Sample":
        """Counts out of a `size`, as shares of it."""
        trials = self.observed.trials
        assert trials is not None
        return replace(self, y=self.y / trials, trials=trials, title=f"{self.title}, as a proportion", per_trial=True)

    def without_points(self, title: str) -> "Sample":
        """For a quantity that was not observed."""
        none = np.empty(0)
        table = self.table.take(slice(0))
        return replace(self, table=table, y=none, title=title, trials=none, weights=none, censored=none, count=0)

    @property
    def note(self) -> str:
        """A sentence to say that the rows were thinned, if they were."""
        return f"A random {len(self.y):,} of {self.count:,} rows." if self.count > len(self.y) else ""


def group_name(at: dict[str, Cell], factors: Sequence[str]) -> str:
    """The values of these columns in one row."""
    return ", ".join(word(at[name]) for name in factors)


class Observations:
    def __init__(self, context: ReportContext, most_models: int = 4) -> None:
        self._context, request = context, context.request
        self._data = Evaluator(context.load(request.data).table)
        specs, choice = read_models(models := request.located_models()), RowChoice(self._data, request.subset)
        self._models = {
            spec.name: models[at].model_dump(exclude_defaults=True) | {"name": spec.name} for at, spec in specs.items()
        }
        self._read = {}
        self._unknowns: dict[str, dict[str, Unknown]] = {}
        self.random: dict[str, list[RandomTerm]] = {}
        for spec in specs.values():
            choice.require(spec, unknowns := find_unknowns(spec, self._data.table.columns))
            self._unknowns[spec.name] = unknowns
            self._read[spec.name] = [tree for _, tree in (*predictors_read(spec, unknowns), *groups_read(unknowns))]
            self.random[spec.name] = [term for each in unknowns.values() if each.terms for term in each.terms.random]
            self._read[spec.name] += [spec.precisions] if spec.precisions else []
        self._rows = choice.rows(next(iter(specs.values())).frequencies)[0]
        # A model that is run alone must still lose the rows that its rivals could not use.
        self._subset = choice.subset()
        self.leaders = _leaders(
            context, {spec.name: fitted_to(spec, self._data, self._rows) for spec in specs.values()}, most_models
        )
        fits, names = getattr(context.result, "table", [context.result]), {spec.name for spec in self.leaders}
        self._estimates = {
            fit.name: fit.coefficients for fit in fits if hasattr(fit, "coefficients") and fit.name in names
        }

    def group_of_rows(self, term: RandomTerm) -> Array:
        """A number for each fitted row, which is the same within a group."""
        codes = [self._data.variable(tree).values[self._rows] for tree in term.labelling]
        return np.asarray(np.unique(np.array(codes).T, axis=0, return_inverse=True)[1])

    def sample(self, most: int, among: Array | None = None) -> Sample:
        """`among` marks the fitted rows to draw from."""
        fitted = self._rows if among is None else self._rows[among]
        spec, rows, columns = (
            self.sized or self.leaders[0],
            fitted[thinned(len(fitted), most)],
            self._data.table.columns,
        )
        response, ones = bind_response(spec, self._data, rows), np.ones(len(rows))
        observed, title = response.observed, spell(response_parts(spec)[0]).replace("`", "")
        trials = ones if spec.statement.trials is not None or observed.trials is None else observed.trials
        if response.success_level is not None:
            title = f"{title} = {response.success_level}"
        elif len(response_parts(spec)) > 1:
            title = f"{title}, as a proportion"
        read = (name for leader in self.leaders for tree in self._read[leader.name] for name in names_in(tree))
        table = Table({name: columns[name].take(rows) for name in read if name in columns}, len(rows))
        weights = ones if response.weights is None else response.weights
        censored = 0 * ones if observed.censoring is None else observed.censoring
        distribution, entry = spec.statement.distribution, spec.censoring and spec.censoring.trees.get("entry")
        per_trial = (observed.trials is not None and spec.statement.trials is None) or (
            distribution.discrete and distribution.highest == 1
        )
        entered = self._data.variable(entry).values[rows] if entry else None
        return Sample(
            table, observed.y / trials, title, trials, per_trial, weights, censored, observed, entered, len(fitted)
        )

    @cached_property
    def sized(self) -> Specification | None:
        """The first model with a `size`. Beside it, a binomial GLM predicts counts too."""
        return next((s for s in self.leaders if s.statement.trials and s.name not in self.on_other_scales), None)

    def mean_parameter(self, spec: Specification) -> Unknown | None:
        """The parameter that is the first argument of a model's distribution, if one is."""
        first = unwrapped(spec.statement.arguments[0]) if spec.statement.arguments else None
        return self._unknowns[spec.name].get(first.name) if isinstance(first, Name) else None

    def density(self, name: str, at: Array) -> DensitiesResult | None:
        """The fitted density of a model with no predictors, if the result has its estimates.

        No name means the best model.
        """
        spec = next((spec for spec in self.leaders if spec.name == name), self.leaders[0])
        own, best = (spell(response_parts(each)[0]) for each in (spec, self.leaders[0]))
        if own != best or spec.statement.distribution.is_quasi:
            return None
        found = cast(DensitiesResult, self._follow("densities", model=self._models[spec.name], at=at.tolist()))
        return None if found.densities is None else found

    def predictions(self, **options: object) -> PredictionResult:
        """Predictions of the leading models that share the best one's scale, by the request's own kind of inference."""
        request, result = self._context.request, self._context.result
        options |= {"inference": getattr(request, "inference", "auto")}
        if getattr(result, "se_inflation", 1) > 1:
            options |= {"criterion": "qaic", "c_hat": result.c_hat}
        models = [self._models[spec.name] for spec in self.leaders if spec.name not in self.on_other_scales]
        asked = {"models": models} if len(models) > 1 else {"model": models[0]}
        return cast(PredictionResult, self._follow("curves", **asked, **options))

    @cached_property
    def on_other_scales(self) -> list[str]:
        """The leading models that predict another quantity than the best one does, such as `log(y)` beside `y`."""
        best, *others = ((spec, bind_response(spec, self._data, self._rows).observed) for spec in self.leaders)
        return [spec.name for spec, observed in others if not on_one_scale([best, (spec, observed)])]

    def residuals(self) -> ResidualsResult:
        return cast(ResidualsResult, self._follow("residuals", model=self._models[self.leaders[0].name]))

    def _follow(self, analysis: str, **fields: Any) -> object:
        data = self._context.request.model_dump(include={"data"}, exclude_none=True)
        estimates = {
            name: [row.model_dump(include={"name", "status", "estimate"}) for row in rows]
            for name, rows in self._estimates.items()
        }
        fields["integration"] = "laplace" if getattr(self._context.result, "integration", None) == "laplace" else "auto"
        return self._context.follow(analysis, data | {"subset": self._subset, "estimates": estimates} | fields)


def _leaders(context: ReportContext, specs: dict[str, Specification], most: int) -> list[Specification]:
    if context.analysis != "comparisons":
        return list(specs.values())
    ranked = [specs[row.name] for row in context.result.table if row.status in ("optimum", "limit")]
    if not ranked:
        raise NothingToDraw("No model has estimates.")
    # The last is kept because a poor model shows what the good ones get right.
    return ranked if len(ranked) <= most else [*ranked[: most - 1], ranked[-1]]
