"""Which terms of one model may be read as effects.

The columns that are right to adjust for when one is the exposure are seldom right for another, so most coefficients of
a model are not effects (Westreich and Greenland's "Table 2 fallacy", 2013).
"""

from collections.abc import Collection

from wilks_engine.causal.eligibility import Question
from wilks_engine.causal.model_columns import columns_used
from wilks_engine.causal.parser import read_diagram
from wilks_engine.formula.tree import names_in
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.response import response_parts
from wilks_schemas.base import Notice
from wilks_schemas.causal import Causal, CausalSummary, Effect
from wilks_schemas.problems import Refusal, within


class TermEffects:
    """Takes each column in turn as the exposure, and the model's other columns as what is adjusted for."""

    def __init__(self, causal: Causal, model: BoundModel, subset: str | None) -> None:
        with within("causal.dag"):
            marked = read_diagram(causal.dag).marked
        self._subset, self._preferred = subset, causal.effect
        self._named = bool(causal.exposure or marked["exposure"])
        if not (columns := sorted(columns_used(model))):
            raise Refusal("invalid_request", "The model has no column to have an effect.", None, field="causal")
        response = next(iter(names_in(response_parts(model.spec)[0])), None)
        ends = {"exposure": causal.exposure if self._named else columns[0]}
        ends["outcome"] = causal.outcome or (None if marked["outcome"] else response)
        self._question = Question(causal.model_copy(update=ends), [model], subset)
        self._readable: dict[str, Question] = {}

    def of(self, columns: Collection[str], tested: BoundModel) -> tuple[Effect | None, str]:
        """How a term of these columns may be read, and why. An interaction is part of the effect of any of them.

        `tested` is the larger model of its test. That lacks the terms which contain it, and all that they adjust for.
        """
        ordered = sorted(columns, key=lambda name: (name != self._question.exposure, name))
        readings = {name: self._of_column(name, tested) for name in ordered}
        if len(ordered) == 1:
            return readings[ordered[0]]
        parts = [f"the {effect} effect of `{name}`" for name, (effect, _) in readings.items() if effect]
        effect = next((effect for effect, _ in readings.values() if effect), None)
        return (
            effect,
            f"It is part of {' and of '.join(parts)}." if parts else "None of its columns has an effect here.",
        )

    def summary(self) -> CausalSummary | None:
        """If an exposure was named."""
        return self._question.summary() if self._named else None

    def notices(self) -> list[Notice]:
        """After the terms have been read, since a `subset` may bias the effect of any."""
        questions = [self._question, *(self._readable.values() if self._subset else ())]
        return list(dict.fromkeys(notice for each in questions for notice in each.notices(any_eligible=True)))

    def _of_column(self, name: str, tested: BoundModel) -> tuple[Effect | None, str]:
        effects: tuple[Effect, Effect] = ("total", "direct") if self._preferred == "total" else ("direct", "total")
        questions = {effect: self._question.about(name, effect) for effect in effects}
        verdicts = {effect: question.judge(tested) for effect, question in questions.items()}
        if (effect := next((own for own in effects if verdicts[own].eligible), None)) is None:
            return None, f"It cannot be read as an effect of `{name}`. {verdicts[effects[0]].reason}"
        self._readable[name], only = (
            questions[effect],
            "" if effect == effects[0] else f", and not the {effects[0]} one",
        )
        return effect, f"It is the {effect} effect of `{name}`{only}. {verdicts[effects[0]].reason}"
