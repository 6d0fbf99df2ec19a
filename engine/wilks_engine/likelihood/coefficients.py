"""Lays a model's parameters out as named coefficients."""

from dataclasses import dataclass

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.formula.design import Design, aliased_columns, plan_design
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.tree import spell
from wilks_engine.likelihood.specification import Specification
from wilks_engine.likelihood.unknowns import Unknown
from wilks_engine.phrases import quoted, suggestion
from wilks_schemas import limits
from wilks_schemas.base import Notice
from wilks_schemas.models import Parameter
from wilks_schemas.problems import Refusal, within


@dataclass(frozen=True)
class Slot:
    """A coefficient as results list it."""

    name: str
    options: Parameter
    index: int | None
    """Its place among the estimated coefficients; None if it is fixed or aliased."""


@dataclass(frozen=True)
class Layout:
    """One parameter's coefficients."""

    unknown: Unknown
    design: Design | None
    slots: tuple[Slot, ...]

    @property
    def estimated(self) -> list[int]:
        return [at for at, slot in enumerate(self.slots) if slot.index is not None]


def lay_out(
    spec: Specification, unknowns: dict[str, Unknown], data: Evaluator, rows: Array
) -> tuple[dict[str, Layout], dict[str, Array], list[Notice]]:
    """For each parameter its layout, and its design matrix if it has one; and what was dropped on the way."""
    layouts, matrices, notices = {}, {}, []
    count = 0
    for symbol, unknown in unknowns.items():
        design, names, options, aliased = None, [unknown.name], [unknown.options], set[int]()
        if unknown.terms is not None:
            with within(unknown.field):
                design = plan_design(unknown.terms, data, rows)
                matrices[symbol] = design.matrix(data, rows)
            names = [f"{unknown.name}.{name}" if unknown.name else name for name in design.names]
            options = [spec.parameters.get(name, Parameter()) for name in names]
            free = [at for at, option in enumerate(options) if option.fixed is None]
            found = aliased_columns(matrices[symbol] if len(free) == len(names) else matrices[symbol][free])
            aliased = {free[at] for at in found}
            notices += _design_notices(design, found, [names[at] for at in free])
        slots = []
        for at, (name, option) in enumerate(zip(names, options, strict=True)):
            estimated = option.fixed is None and at not in aliased
            slots.append(Slot(name, option, count if estimated else None))
            count += estimated
        layouts[symbol] = Layout(unknown, design, tuple(slots))
        if count > limits.COEFFICIENTS or sum(matrix.size for matrix in matrices.values()) > limits.DESIGN_CELLS:
            detail = f"The model has more than {limits.COEFFICIENTS:,} coefficients or {limits.DESIGN_CELLS:,} cells."
            raise Refusal("limit_exceeded", detail, "Simplify its submodels.", field=unknown.field)
    _check_names(spec, layouts)
    return layouts, matrices, notices


def _check_names(spec: Specification, layouts: dict[str, Layout]) -> None:
    parameters = [layout.unknown.name for layout in layouts.values() if layout.unknown.name]
    coefficients = [slot.name for layout in layouts.values() for slot in layout.slots]
    if len(set(coefficients)) < len(coefficients):
        twice = next(name for name in coefficients if coefficients.count(name) > 1)
        detail = f"Two coefficients would both be named `{twice}`."
        raise Refusal("invalid_model", detail, "Rename a column, a level or a parameter.", field="formula")
    for name in spec.parameters:
        if name not in parameters and (name not in coefficients or name in spec.submodels):
            hint, choices = suggestion(name, parameters if name in spec.submodels else {*parameters, *coefficients})
            detail = f"The model has no parameter `{name}`."
            raise Refusal("unknown_parameter", detail, hint, field=f"parameters.{name}", value=name, choices=choices)


def _design_notices(design: Design, aliased: dict[int, list[int]], names: list[str]) -> list[Notice]:
    notices = []
    for index, lost in design.dropped_levels.items():
        message = (
            f"No row that is used has `{spell(design.terms.variables[index])}` at {quoted(lost)}, so that is left "
            f"out. The reference level is `{design.levels[index][0]}`."
        )
        notices.append(Notice(code="level_dropped", message=message))
    if aliased:
        causes = [
            f"`{names[at]}` is " + (f"a combination of {quoted(names[i] for i in on)}" if on else "0 in every row")
            for at, on in list(aliased.items())[:10]
        ]
        message = f"{'; '.join(causes)}. Such a column has no estimate of its own, and does not count in k."
        notices.append(Notice(code="aliased_columns", message=message))
    for power in design.terms.idle_powers:
        message = f"Among terms, `{power}` crosses a term with itself, as in R. For the power, write `I({power})`."
        notices.append(Notice(code="idle_power", message=message))
    return notices


def option_array(slots: list[Slot], name: str, default: float) -> Array:
    """One option of each estimated coefficient."""
    values = [getattr(slot.options, name) for slot in slots if slot.index is not None]
    return np.array([default if value is None else value for value in values], float)
