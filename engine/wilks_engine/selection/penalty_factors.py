"""Which of a model's terms a penalty shrinks, spares or leaves out."""

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.causal.eligibility import Question
from wilks_engine.distributions.families import LINEAR_PREDICTOR
from wilks_engine.formula.tree import names_in
from wilks_engine.model.binding import BoundModel
from wilks_engine.phrases import quoted
from wilks_engine.selection.model_space import model_terms, named_terms
from wilks_schemas.problems import Refusal


def penalty_factors(
    model: BoundModel, unpenalised: list[str], question: Question | None
) -> tuple[Array, dict[str, str]]:
    """glmnet's `penalty.factor` for each coefficient, and the reason for each term that is left out.

    It is 0 for the intercept, for `unpenalised` terms, and for a causal question's exposure and adjustment set;
    infinite for a term that would bias that effect; and otherwise 1.
    """
    design, left_out = model.layouts[LINEAR_PREDICTOR].design, dict[str, str]()
    assert design
    factors = np.array([bool(parts) for parts in design.columns], float)
    terms = model_terms(model) if unpenalised or question else []
    spared = named_terms(terms, unpenalised, "unpenalised")
    needed, barred = question.penalty_plan(sorted({c for t in terms for c in t.columns})) if question else (set(), {})
    if question:
        _check_offsets(model, question, needed)
    usable = [term for term in terms if not term.columns & barred.keys()]
    if lost := needed.difference(*(term.columns for term in usable)):
        names = quoted(sorted(lost))
        detail = f"The effect needs {names}, which the model has only beside a column that would bias it."
        raise Refusal("no_adjustment_set", detail, "Give it a term of its own.", field="causal")
    # A needed column with no term of its own is adjusted for by the interactions that hold it.
    entangled = needed.difference(*(term.columns for term in usable if term.columns <= needed))
    for at, term in enumerate(terms):
        free = at in spared or bool(term.columns and term.columns <= needed) or bool(term.columns & entangled)
        factors[list(term.coefficients)] = np.inf if term.columns & barred.keys() else 0.0 if free else 1.0
        if harmful := term.columns & barred.keys():
            left_out[term.name] = barred[min(harmful)]
    if not np.any(factors == 1):
        raise Refusal("invalid_model", "No term is left to penalise.", "Fit the model with /v1/fits.", field="model")
    return factors, left_out


def _check_offsets(model: BoundModel, question: Question, needed: set[str]) -> None:
    """An offset is adjusted for at every lambda."""
    design = model.layouts[LINEAR_PREDICTOR].design
    held = {name for tree in (design.terms.offsets if design else ()) for name in names_in(tree)}
    if not (verdict := question.verdict(frozenset(needed | (held & model.data.table.columns.keys())))).eligible:
        detail = f"The model's offset would bias the effect. {verdict.reason}"
        raise Refusal("no_adjustment_set", detail, "Leave the offset out.", field="causal")
