"""Lays a model's parameters out as named coefficients."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.design_matrix import DesignMatrix
from wilks_engine.formula.design import Design, plan_design
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.terms import Terms
from wilks_engine.formula.tree import spell
from wilks_engine.model.aliasing import aliased_columns
from wilks_engine.model.specification import Specification
from wilks_engine.model.unknowns import NO_OPTIONS, Unknown
from wilks_engine.phrases import quoted, suggestion
from wilks_schemas import limits
from wilks_schemas.base import Notice
from wilks_schemas.models import Parameter
from wilks_schemas.problems import Refusal, within

_MOST_CAUSES = 10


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

    @cached_property
    def estimated(self) -> list[int]:
        """The places of the coefficients that are neither fixed nor aliased."""
        return [at for at, slot in enumerate(self.slots) if slot.index is not None]

    @cached_property
    def aliased(self) -> list[int]:
        """The places of those that are left out as combinations of others."""
        return [at for at, slot in enumerate(self.slots) if slot.index is None and slot.options.fixed is None]

    def places_in(self, other: "Layout") -> list[int] | None:
        """Where its estimated coefficients stand among another model's, if that has all the same columns."""
        places = [other._indices.get(meaning, -1) for meaning in self._indices]
        return None if -1 in places else places

    @cached_property
    def _indices(self) -> dict[Hashable, int]:
        meanings = self.design.meanings if self.design else (frozenset(),)
        return {
            meaning: slot.index for meaning, slot in zip(meanings, self.slots, strict=True) if slot.index is not None
        }


class Designs:
    """The design matrices of one set of rows. Models with the same terms share one."""

    def __init__(self, data: Evaluator, rows: Array, *, keep_aliased: bool = False) -> None:
        """A penalty or a prior can tell aliased columns apart, and a subset may hold just one of them."""
        self.data, self.rows = data, rows
        self.aliased_in: Callable[[DesignMatrix], dict[int, list[int]]] = (
            (lambda _: {}) if keep_aliased else aliased_columns
        )
        self._built: dict[Hashable, tuple[Design, DesignMatrix, dict[int, list[int]]]] = {}

    def of(self, terms: Terms) -> tuple[Design, DesignMatrix, dict[int, list[int]]]:
        """The design, its matrix, and its aliased columns."""
        key = (terms, terms.labels)
        if key not in self._built:
            design = plan_design(terms, self.data, self.rows)
            matrix = design.matrix(self.data, self.rows)
            self._built[key] = design, matrix, self.aliased_in(matrix)
        return self._built[key]


def lay_out(
    spec: Specification, unknowns: dict[str, Unknown], designs: Designs
) -> tuple[dict[str, Layout], dict[str, DesignMatrix], list[Notice]]:
    """For each parameter its layout, and its design matrix if it has one; and what was dropped on the way."""
    layouts, matrices, notices = {}, {}, []
    count = 0
    for symbol, unknown in unknowns.items():
        design, names, options, aliased = None, [unknown.name], [unknown.options], set[int]()
        if unknown.terms is not None:
            with within(unknown.field):
                design, matrices[symbol], found = designs.of(unknown.terms)
            if not unknown.has_intercept:
                design = replace(design, columns=design.columns[1:], names=design.names[1:])
                matrices[symbol] = design.matrix(designs.data, designs.rows)
                found = {at - 1: [other - 1 for other in on if other] for at, on in found.items()}
            names = [f"{unknown.name}.{name}" if unknown.name else name for name in design.names]
            options = [spec.parameters.get(name, NO_OPTIONS) for name in names]
            free = [at for at, option in enumerate(options) if option.fixed is None]
            found = found if len(free) == len(names) else designs.aliased_in(matrices[symbol].select(free))
            aliased = {free[at] for at in found}
            notices += _design_notices(design, found, free, names)
        slots = []
        for at, (name, option) in enumerate(zip(names, options, strict=True)):
            estimated = option.fixed is None and at not in aliased
            slots.append(Slot(name, option, count if estimated else None))
            count += estimated
        layouts[symbol] = Layout(unknown, design, tuple(slots))
        if (
            count > limits.COEFFICIENTS
            or sum(matrix.size * matrix.rows for matrix in matrices.values()) > limits.DESIGN_CELLS
        ):
            detail = f"The model has more than {limits.COEFFICIENTS:,} coefficients or {limits.DESIGN_CELLS:,} cells."
            raise Refusal("limit_exceeded", detail, "Simplify its submodels.", field=unknown.field)
    return layouts, matrices, notices


def check_names(spec: Specification, layouts: dict[str, Layout], others: Sequence[Slot]) -> None:
    """Refuses two coefficients of one name, and options for a name that the model lacks."""
    parameters = [layout.unknown.name for layout in layouts.values() if not layout.unknown.of_formula]
    coefficients = [slot.name for layout in layouts.values() for slot in layout.slots] + [slot.name for slot in others]
    if len(set(coefficients)) < len(coefficients):
        twice = next(name for name in coefficients if coefficients.count(name) > 1)
        detail = f"Two coefficients would both be named `{twice}`."
        raise Refusal("invalid_model", detail, "Rename a column, a level or a parameter.", field="formula")
    for name in spec.parameters:
        if name not in parameters and (name not in coefficients or name in spec.submodels):
            hint, choices = suggestion(name, parameters if name in spec.submodels else {*parameters, *coefficients})
            detail = f"The model has no parameter `{name}`."
            raise Refusal("unknown_parameter", detail, hint, field=f"parameters.{name}", value=name, choices=choices)


def _design_notices(design: Design, aliased: dict[int, list[int]], free: list[int], names: list[str]) -> list[Notice]:
    """`aliased` counts among the `free` columns."""
    notices = []
    for index, lost in design.dropped_levels.items():
        message = (
            f"No row that is used has `{spell(design.terms.variables[index])}` at {quoted(lost)}, so that is left "
            f"out. The reference level is `{design.levels[index][0]}`."
        )
        notices.append(Notice(code="level_dropped", message=message))
    if aliased:
        among = {free[at]: [free[other] for other in on] for at, on in aliased.items()}
        message = _aliasing_message(design, among, names)
        notices.append(Notice(code="aliased_columns", message=message))
    for power in design.terms.idle_powers:
        message = f"Among terms, `{power}` crosses a term with itself, as in R. For the power, write `I({power})`."
        notices.append(Notice(code="idle_power", message=message))
    return notices


def _aliasing_message(design: Design, aliased: dict[int, list[int]], names: list[str]) -> str:
    causes = [
        f"`{names[at]}` is "
        + (
            f"a combination of {quoted(names[i] for i in on)}"
            if on
            else f"{0 if design.terms.intercept == (() in design.columns) else 'the same'} in every row"
        )
        for at, on in list(aliased.items())[:_MOST_CAUSES]
    ]
    causes += [f"{len(aliased) - _MOST_CAUSES:,} more are aliased too"] * (len(aliased) > _MOST_CAUSES)
    message = f"{'; '.join(causes)}. Such a column has no estimate of its own, and does not count in k."
    involved = sorted({column for at, on in aliased.items() if on for column in (at, *on)})
    terms = dict.fromkeys(frozenset(index for index, _ in design.columns[at]) for at in involved)
    if labels := [design.terms.label(term) if term else "(Intercept)" for term in terms]:
        message += (
            f" The coefficients of {quoted(labels, len(labels))} depend on which column was dropped, so they cannot be "
            "read as separate effects. That is usual when one factor is nested in another."
        )
    return message


def option_array(slots: list[Slot], name: str, default: float) -> Array:
    """One option of each estimated coefficient."""
    values = [getattr(slot.options, name) for slot in slots if slot.index is not None]
    return np.array([default if value is None else value for value in values], float)


def is_guarded(layout: Layout) -> bool:
    """Whether a parameter has both a submodel and a bound, which must then hold in every row."""
    options = layout.unknown.options
    return bool(layout.design and layout.estimated and (options.lower, options.upper) != (None, None))


def parameter_form(layout: Layout) -> Hashable:
    """Equal for parameters that are the same function of their linear predictors."""
    offsets = layout.design.terms.offsets if layout.design else ()
    fixed = id(layout) if any(slot.options.fixed for slot in layout.slots) else None
    return layout.unknown.link, is_guarded(layout), bool(layout.estimated), offsets, fixed
