"""Decides which models may answer a causal question."""

from copy import copy
from dataclasses import replace
from functools import cached_property

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.causal.adjustment import estimand_of
from wilks_engine.causal.diagram import members
from wilks_engine.causal.model_columns import coefficients_of, columns_used, location_columns
from wilks_engine.causal.parser import read_diagram
from wilks_engine.causal.paths import OpenPaths, connected_cases, path_text
from wilks_engine.formula.tree import names_in, spell
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.response import response_parts
from wilks_engine.model.text.draft import read_expression
from wilks_engine.phrases import nearest, quoted
from wilks_schemas import limits
from wilks_schemas.base import Notice
from wilks_schemas.causal import Causal, CausalSummary, CausalVerdict, Effect
from wilks_schemas.problems import Refusal, within


class Question:
    """An effect, and the diagram that says which predictors can estimate it.

    The models say what is adjusted for, so `[adjusted]` plays no part. `subset` is the request's condition on rows.
    """

    def __init__(self, causal: Causal, models: list[BoundModel], subset: str | None = None) -> None:
        with within("causal.dag"):
            diagram = read_diagram(causal.dag)
        with within("causal"):
            asked = estimand_of(diagram, causal.exposure, causal.outcome, causal.effect)
        self._data = models[0].data.table.columns.keys()
        self.exposure = _only(diagram.named(asked.exposure), "exposure")
        self.outcome = _only(diagram.named(asked.outcome), "outcome")
        if self.exposure not in self._data:
            detail, near = f"The exposure `{self.exposure}` is not a column.", nearest(self.exposure, self._data)
            hint = "Name the diagram's variables as the data names its columns."
            raise Refusal("unknown_column", detail, hint, field="causal.exposure", value=self.exposure, choices=near)
        used = 0
        for model in models:
            self._check_response(model)
            columns = columns_used(model)
            if missing := sorted(columns - diagram.index.keys()):
                near = nearest(missing[0], diagram.index.keys() - self._data)
                detail = f"`{model.name}` uses {quoted(missing)}, which the diagram does not have."
                hint = f"Is it the diagram's `{near[0]}`? " if near else ""
                hint += "Add each column to the diagram with its causes and effects, or leave it out of the model."
                raise Refusal("unknown_variable", detail, hint, field="causal.dag", value=missing[0], choices=near)
            used |= diagram.nodes(columns)
        self._revealed = used & diagram.marked["latent"]
        self._diagram = replace(diagram, marked=diagram.marked | {"latent": diagram.marked["latent"] & ~used})
        self._estimand = replace(asked, diagram=self._diagram)
        self._filters = [] if subset is None else list(names_in(read_expression(subset, "subset")))
        self._verdicts: dict[frozenset[str], CausalVerdict] = {}

    def about(self, exposure: str, effect: Effect) -> "Question":
        """The question of another column's effect, by the same diagram."""
        other = copy(self)
        other.exposure, other._verdicts = exposure, {}
        other._estimand = replace(self._estimand, exposure=self._diagram.nodes([exposure]), effect=effect)
        vars(other).pop("_minimal_sets", None)
        return other

    @cached_property
    def _minimal_sets(self) -> tuple[list[int], bool]:
        return self._estimand.minimal_sets()

    @property
    def _sets(self) -> list[int]:
        return self._minimal_sets[0]

    def verdict(self, columns: frozenset[str]) -> CausalVerdict:
        """Whether a model with these predictors is eligible: it has the exposure and a valid adjustment set."""
        if columns not in self._verdicts:
            self._verdicts[columns] = self._verdict(columns)
        return self._verdicts[columns]

    def judge(self, model: BoundModel) -> CausalVerdict:
        """The `verdict` on the columns that a model uses. One that only sets the scatter cannot close a path."""
        verdict, moving = self.verdict(used := columns_used(model)), location_columns(model)
        if not verdict.eligible or self.exposure not in moving or (alone := self.verdict(moving)).eligible:
            return verdict
        idle = f"A model of the scatter alone does not adjust for {quoted(sorted(used - moving))}."
        return CausalVerdict(eligible=False, reason=f"{idle} {alone.reason}")

    def eligible_sets(self, columns: list[str], uses: Array) -> Array:
        """The `verdict` on many models at once, without reasons. `uses` is (models, `columns`) of booleans."""
        estimand, count = self._estimand, len(uses)
        held = [-1 if estimand.selected >> node & 1 else 0 for node in range(len(self._diagram.names))]
        for name, cases in zip(columns, np.asarray(uses, bool).T, strict=True):
            node = self._diagram.nodes([name], "causal.dag").bit_length() - 1
            held[node] |= int.from_bytes(np.packbits(np.ascontiguousarray(cases), bitorder="little"), "little")
        exposure = self._diagram.index[self.exposure]
        valid, held[exposure] = held[exposure], 0
        for node in members(estimand.forbidden | estimand.outcome):
            valid &= ~held[node]
        valid &= ~connected_cases(estimand.back_door_graph, estimand.exposure, estimand.outcome, held)
        packed = np.frombuffer(valid.to_bytes((count + 7) // 8, "little"), np.uint8)
        return np.unpackbits(packed, count=count, bitorder="little").astype(bool)

    def exposure_coefficients(self, model: BoundModel) -> list[str]:
        """The names of the model's coefficients that measure the exposure's effect."""
        return coefficients_of(model, self.exposure)

    def penalty_plan(self, columns: list[str]) -> tuple[set[str], dict[str, str]]:
        """The columns that a lasso must not penalise, and those that it must leave out, each with the reason.

        The first are the exposure and the smallest adjustment set. Any subset of the remaining columns is valid with
        them.
        """
        estimand, diagram = self._estimand, self._diagram
        offered = diagram.nodes(columns, "causal.dag")
        if self.exposure not in columns:
            detail = f"The model does not use the exposure, `{self.exposure}`."
            raise Refusal("no_adjustment_set", detail, "Add it to the formula.", field="causal.exposure")
        if not (sets := estimand.minimal_sets(among=offered)[0]):
            detail = f"No set of the model's columns can estimate {estimand}."
            raise Refusal("no_adjustment_set", detail, self._advice(), field="causal")
        held = kept = sets[0] | estimand.selected
        left_out, causes = {}, diagram.ancestors(estimand.outcome)
        # Where two columns are safe only apart, a cause of the outcome is the more useful.
        for node in sorted(members(offered & ~held & ~estimand.exposure), key=lambda at: not causes >> at & 1):
            name, trial = diagram.names[node], kept | 1 << node
            # A penalised column may open a path, but cannot be relied on to close one.
            paths = OpenPaths(estimand.back_door_graph, held, estimand.back_door_graph.ancestors(trial))
            if not (alone := self.verdict(frozenset([self.exposure, name, *diagram.named(sets[0])]))).eligible:
                left_out[name] = alone.reason
            elif path := paths.shortest(estimand.exposure, estimand.outcome):
                left_out[name] = f"With other penalised columns, `{name}` could open {path_text(diagram, path)}."
            else:
                kept = trial
        return {self.exposure, *diagram.named(sets[0])}, left_out

    def summary(self) -> CausalSummary:
        """The question, its minimal adjustment sets and the advice, for a result."""
        return CausalSummary(
            exposure=self.exposure,
            outcome=self.outcome,
            effect=self._estimand.effect,
            adjustment_sets=[self._diagram.named(nodes) for nodes in self._sets],
            advice=self._advice(),
        )

    def notices(self, any_eligible: bool) -> list[Notice]:
        """Warnings that no model is eligible, that a latent variable is used, or that `subset` may bias the effect."""
        estimand, notices = self._estimand, []
        if not any_eligible:
            message = f"By the diagram, no model can answer the question, so none is best. {self._advice()}"
            notices.append(Notice(code="no_eligible_model", message=message))
        if not self._minimal_sets[1]:
            message = f"There are more than {limits.ADJUSTMENT_SETS:,} minimal sets, and only that many are listed."
            notices.append(Notice(code="list_cut", message=message))
        if self._revealed:
            message = f"A model uses {estimand.listed(self._revealed)}, so the diagram's `latent` mark is set aside."
            notices.append(Notice(code="diagram_mismatch", message=message))
        filters = self._diagram.nodes(name for name in self._filters if name in self._diagram.index)
        opened = OpenPaths(
            estimand.back_door_graph, 0, estimand.back_door_graph.ancestors(filters & ~estimand.exposure)
        )
        by_set = (
            replace(
                opened, held=nodes | estimand.selected, opened=opened.opened | estimand.back_door_graph.ancestors(nodes)
            )
            for nodes in self._sets
        )
        if filters & (estimand.forbidden | estimand.outcome) or (
            filters and any(paths.shortest(estimand.exposure, estimand.outcome) for paths in by_set)
        ):
            message = (
                f"`subset` chooses rows by {estimand.listed(filters)}. By the diagram, that can bias {estimand} "
                "even in an eligible model. Try it with all the rows."
            )
            notices.append(Notice(code="selection_bias", message=message))
        return notices

    def _verdict(self, columns: frozenset[str]) -> CausalVerdict:
        estimand = self._estimand
        adjusted = self._diagram.nodes(columns, "causal.dag") & ~estimand.exposure
        if self.outcome in columns:
            return CausalVerdict(eligible=False, reason=f"The outcome `{self.outcome}` cannot also be a predictor.")
        if self.exposure not in columns:
            reason = f"It leaves out the exposure `{self.exposure}`, so it has no estimate of the effect."
            return CausalVerdict(eligible=False, reason=reason)
        if fault := estimand.fault(adjusted):
            return CausalVerdict(eligible=False, reason=fault.reason)
        how = f"Adjusting for {estimand.listed(adjusted)} leaves" if adjusted else "With no adjustment, there is"
        return CausalVerdict(eligible=True, reason=f"{how} no open path that biases the effect.")

    def _advice(self) -> str:
        estimand = self._estimand
        present = self._diagram.nodes(self._diagram.index.keys() & self._data)
        if not any(nodes & ~present for nodes in self._sets):
            return estimand.advice(self._sets)
        if usable := estimand.minimal_sets(among=present)[0]:
            return estimand.advice(usable)
        return f"{estimand.advice(self._sets)} The data has no column for {estimand.listed(self._sets[0] & ~present)}."

    def _check_response(self, model: BoundModel) -> None:
        """The outcome may be transformed, or be either count of a `cbind`."""
        if not any(names_in(part).keys() & self._data == {self.outcome} for part in response_parts(model.spec)):
            detail = f"The outcome is `{self.outcome}`, but `{model.name}` models `{spell(model.spec.response)}`."
            hint = "Model the outcome, or a transform of it alone, under the name that the diagram gives it."
            raise Refusal("invalid_request", detail, hint, field="causal.outcome", value=self.outcome)


def _only(names: list[str], role: str) -> str:
    if len(names) > 1:
        detail = f"The diagram marks {quoted(names)} as the {role}, and models are judged for one at a time."
        raise Refusal("invalid_request", detail, f"Choose one in `causal.{role}`.", field=f"causal.{role}")
    return names[0]
