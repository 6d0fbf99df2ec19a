"""Reads models without fitting them, and lists the names that they may use."""

from collections.abc import Collection

from wilks_engine.distributions.families import FAMILIES
from wilks_engine.distributions.notation import NOTATIONS
from wilks_engine.distributions.statement import DISTRIBUTIONS
from wilks_engine.formula.functions import FUNCTIONS
from wilks_engine.formula.tree import names_in
from wilks_engine.model.response import response_parts
from wilks_engine.model.rows import groups_read, predictors_read
from wilks_engine.model.specification import Specification, read_model
from wilks_engine.model.text.lines import PRIORS
from wilks_engine.model.text.printing import distinct_names, lines_of
from wilks_engine.model.text.r_calls import R_FUNCTIONS
from wilks_engine.model.unknowns import find_unknowns
from wilks_engine.phrases import suggestion
from wilks_schemas.models import Model
from wilks_schemas.previews import ModelPreview, Vocabulary
from wilks_schemas.problems import Refusal

_STRUCTURAL = ("offset", "cbind", "Surv", "options", "start")
"""These are read as part of a statement, and are not functions of an expression."""


def vocabulary() -> Vocabulary:
    """For completion."""
    usual = {}
    for name, own in NOTATIONS.items():
        rivals = {argument for form in own.forms[1:] for argument in form.written.keys() - own.forms[0].written.keys()}
        usual[name] = [argument for argument in own.order if argument not in rivals]
    return Vocabulary(
        distributions={name: usual.get(name, []) for name in DISTRIBUTIONS},
        functions=sorted({*FUNCTIONS, *_STRUCTURAL} - {*DISTRIBUTIONS}),
        calls=list(R_FUNCTIONS),
        families=list(FAMILIES),
        priors=list(PRIORS),
    )


def previews(models: list[Model], columns: Collection[str] | None) -> list[ModelPreview]:
    """One model's fault does not keep the others from being read."""
    found = [_preview(model, columns) for model in models]
    readable = [at for at, each in enumerate(found) if each.text]
    names = dict(zip(readable, distinct_names([models[at] for at in readable]), strict=True))
    return [each.model_copy(update={"name": names.get(at)}) for at, each in enumerate(found)]


def _preview(model: Model, columns: Collection[str] | None) -> ModelPreview:
    known = ModelPreview()
    try:
        spec = read_model(model)
        known = ModelPreview(
            text="\n".join(lines_of(model)),
            distribution=spec.statement.distribution.name,
            quantities=[name.name for name in spec.definitions],
        )
        return known if columns is None else known.model_copy(update={"parameters": _parameters(spec, columns)})
    except Refusal as refusal:
        return known.model_copy(update={"problem": refusal.problem})


def _parameters(spec: Specification, columns: Collection[str]) -> list[str]:
    unknowns = find_unknowns(spec, columns)
    read = [*response_parts(spec), *(tree for _, tree in (*predictors_read(spec, unknowns), *groups_read(unknowns)))]
    for name, node in (each for tree in read for each in names_in(tree).items()):
        if name not in (*columns, "pi", "T", "F"):
            raise node.span.refusal("unknown_column", f"The data has no column `{name}`.", *suggestion(name, columns))
    return [unknown.name for unknown in unknowns.values() if unknown.name]
