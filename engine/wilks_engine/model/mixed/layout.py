"""Lays a model's random terms out as named SDs and correlations, on the groups that its rows hold."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.observed import Observed
from wilks_engine.formula.design import Design, plan_design
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.terms import RandomTerm
from wilks_engine.formula.tree import Tree, names_in, spell
from wilks_engine.model.coefficients import Layout, Slot
from wilks_engine.model.mixed.random_design import renumbered
from wilks_engine.model.specification import Specification
from wilks_engine.model.unknowns import NO_OPTIONS
from wilks_schemas import limits
from wilks_schemas.base import Notice, WarningCode
from wilks_schemas.problems import Refusal, within

_FEW_GROUPS = 5
"""The usual advice, as in Bolker's GLMM FAQ. With fewer, an SD is often estimated as 0 when it is far from that."""


@dataclass(frozen=True)
class Grouping:
    """The groups that some factors make of the fitted rows."""

    name: str
    factors: tuple[Tree, ...]
    codes: Array
    """Each row's group, from 0."""
    labels: tuple[list[str], ...]
    """For each factor, its level in each group."""

    @property
    def count(self) -> int:
        """The number of groups."""
        return len(self.labels[0])

    @property
    def levels(self) -> list[str]:
        """The name of each group."""
        return self.labels[0] if len(self.labels) == 1 else list(map(":".join, zip(*self.labels, strict=True)))

    def find(self, data: Evaluator, rows: Array) -> Array:
        """The group of each of some other rows; −1 where they name none, or one that the fit never saw."""
        if any(name not in data.table.columns for tree in self.factors for name in names_in(tree)):
            return np.full(len(rows), -1)
        known = {key: at for at, key in enumerate(zip(*self.labels, strict=True))}
        columns = [data.variable(tree).take(rows) for tree in self.factors]
        labels = (np.array([*c.levels, None])[np.nan_to_num(c.values, nan=-1).astype(int)] for c in columns)
        return np.array([known.get(key, -1) for key in zip(*labels, strict=True)], int)

    def is_same(self, other: "Grouping") -> bool:
        """Whether both part the rows in the same way, whatever their names."""
        if self is other or self.count != other.count:
            return self is other
        theirs = np.empty(self.count, int)
        theirs[self.codes] = other.codes
        return bool(np.array_equal(theirs[self.codes], other.codes))


@dataclass(frozen=True)
class RandomLayout:
    """Effects that each group draws together, from one covariance matrix. `(x || g)` makes two of these."""

    symbol: str
    """Of the parameter that they are added to."""
    prefix: str
    design: Design
    columns: tuple[int, ...]
    """Which of the design's."""
    grouping: Grouping
    slots: tuple[Slot, ...] = ()
    """The SDs, and then the correlations in the order of `pairs`."""

    @property
    def names(self) -> list[str]:
        """Of its columns."""
        return [self.design.names[at] for at in self.columns]

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """The place of each coefficient in the lower triangle of the covariance matrix."""
        size = len(self.columns)
        return [*((j, j) for j in range(size)), *((j, k) for k in range(size) for j in range(k + 1, size))]

    def values(self, data: Evaluator, rows: Array) -> Array:
        """Its columns in these rows: (columns, rows)."""
        return self.design.matrix(data, rows).select(self.columns).to_array()


def lay_out_random(
    spec: Specification, layouts: dict[str, Layout], data: Evaluator, rows: Array
) -> tuple[RandomLayout, ...]:
    """The random terms of every parameter. Their coefficients are numbered after those of `layouts`."""
    found, groupings = list[RandomLayout](), dict[str, Grouping]()
    for symbol, layout in layouts.items():
        unknown = layout.unknown
        for term in unknown.terms.random if unknown.terms else ():
            with within(unknown.field):
                if term.group not in groupings:
                    groupings[term.group] = _grouping(term, data, rows)
                design = plan_design(term.columns, data, rows)
                every = tuple(range(len(design.names)))
                for columns in [every] if term.correlated else zip(every):
                    prefix = f"{unknown.name}." * bool(unknown.name)
                    found.append(RandomLayout(symbol, prefix, design, columns, groupings[term.group]))
                _check_columns(found, term)
    places = count(sum(len(layout.estimated) for layout in layouts.values()))
    return tuple(replace(each, slots=tuple(_slots(spec, each, places))) for each in found)


def _grouping(term: RandomTerm, data: Evaluator, rows: Array) -> Grouping:
    columns, codes = [data.variable(tree).take(rows) for tree in term.labelling], np.zeros(len(rows), np.intp)
    for column in columns:
        codes = renumbered(codes * len(column.levels) + column.values.astype(np.intp))
    if not codes.any():
        detail = f"Every row that is used is in one group of `{term.group}`, so there is nothing to vary among."
        raise term.factors[0].span.refusal("invalid_model", detail, "Remove the random term.")
    members = np.empty(codes.max() + 1, np.intp)
    members[codes] = np.arange(len(codes))
    labels = tuple([column.levels[at] for at in column.values[members].astype(int).tolist()] for column in columns)
    return Grouping(term.group, tuple(term.labelling), codes, labels)


def _check_columns(found: list[RandomLayout], term: RandomTerm) -> None:
    if (width := sum(len(each.columns) for each in found)) > limits.RANDOM_COLUMNS:
        detail = f"The random terms have {width:,} columns; the limit is {limits.RANDOM_COLUMNS}."
        hint = "For a factor `f` of many levels, write `(1 | site/f)` in place of `(f | site)`."
        raise term.factors[0].span.refusal("limit_exceeded", detail, hint)
    same = [each for each in found if each.symbol == found[-1].symbol and each.grouping.name == term.group]
    for name, times in Counter(name for each in same for name in each.names).items():
        if times > 1:
            detail = f"Two terms let `{name}` vary among `{term.group}`, so their SDs cannot be told apart."
            hint = f"A term has an intercept unless it starts with `0 +`, as in `(0 + x | {term.group})`."
            raise term.factors[0].span.refusal("invalid_model", detail, hint)


def _slots(spec: Specification, layout: RandomLayout, places: Iterator[int]) -> Iterator[Slot]:
    """The correlations of an SD that is fixed at 0 have no meaning, and are fixed too."""
    names, absent = layout.names, set[int]()
    for j, k in layout.pairs:
        kind = f"sd_{names[j]}" if j == k else f"cor_{names[j]}.{names[k]}"
        name = f"{layout.prefix}{kind}|{layout.grouping.name}"
        options = spec.parameters.get(name, NO_OPTIONS)
        if j == k and options.fixed == 0:
            absent.add(j)
        elif {j, k} & absent:
            options = NO_OPTIONS.model_copy(update={"fixed": 0.0})
        low, high = (0.0, np.inf) if j == k else (-1.0, 1.0)
        given = [value for value in (options.fixed, options.start) if value is not None]
        narrowed = max(low, low if options.lower is None else options.lower) >= min(
            high, high if options.upper is None else options.upper
        )
        if narrowed or not all(low <= value <= high for value in given):
            detail = f"`{name}` must lie between {low:g} and {high:g}."
            raise Refusal("invalid_model", detail, "Change its value or its bounds.", field=f"parameters.{name}")
        yield Slot(name, options, next(places) if options.fixed is None else None)


def random_notices(random: Sequence[RandomLayout], layouts: dict[str, Layout], observed: Observed) -> list[Notice]:
    """Warnings of groupings that the data can say little of."""
    messages: dict[str, WarningCode] = {}
    binary = observed.trials is not None and observed.trials.max() <= 1
    for each in random:
        name, groups, design = each.grouping.name, each.grouping.count, layouts[each.symbol].design
        if all(slot.index is None for slot in each.slots):
            continue
        if groups < _FEW_GROUPS:
            message = (
                f"`{name}` has only {groups} groups. An SD from so few is rough and tends to be too small, as are "
                "the standard errors of what differs between them. Profile it, or make it a fixed factor."
            )
            messages[message] = "few_groups"
        if binary and groups == len(observed.y):
            message = (
                f"Each group of `{name}` is a single trial, which cannot vary more than its chance implies. Only the "
                "shape of the link tells its SD from the other coefficients, so remove the term."
            )
            messages[message] = "not_identifiable"
        fixed = {name, *map(spell, each.grouping.factors)}
        if (
            design
            and "(Intercept)" in each.names
            and any(design.terms.label(term) in fixed and term <= design.levels.keys() for term in design.terms.terms)
        ):
            message = f"`{name}` is a fixed factor too, which leaves its random intercept nothing to explain. Keep one."
            messages[message] = "not_identifiable"
    return [Notice(code=code, message=message) for message, code in messages.items()]
