"""Chooses the rows that all of a request's models can use."""

from collections.abc import Iterator

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.formula.evaluation import Evaluator
from wilks_engine.formula.tree import Call, Constant, Name, Tree, call, names_in, spell
from wilks_engine.model.censoring import rows_without_response
from wilks_engine.model.response import response_parts
from wilks_engine.model.specification import Specification
from wilks_engine.model.text.draft import read_expression
from wilks_engine.model.unknowns import Unknown
from wilks_engine.phrases import counted, listed, quoted
from wilks_schemas.base import Notice
from wilks_schemas.problems import Refusal, within


def data_parts(tree: Tree, unknowns: dict[str, Unknown]) -> Iterator[Tree]:
    """The largest subtrees that hold columns and no parameter."""
    pending = [tree]
    while pending:
        part = pending.pop()
        names = names_in(part).keys()
        if names and names.isdisjoint(unknowns):
            yield part
        elif names and isinstance(part, Call):
            pending += reversed(part.arguments)


def predictors_read(spec: Specification, unknowns: dict[str, Unknown]) -> Iterator[tuple[str, Tree]]:
    """Each expression of columns on a model's right side, with the field that holds it."""
    for argument, _ in spec.statement.written.values():
        for part in data_parts(argument, unknowns):
            yield "formula", part
    entry = names_in(spec.censoring.trees.get("entry", Constant(0.0))).keys() if spec.censoring else set()
    for name, tree in (*spec.statement.limits, *[("size", size) for size in [spec.statement.trials] if size]):
        if not names_in(tree).keys().isdisjoint(unknowns):
            with within("formula"):
                raise tree.span.refusal("invalid_model", f"`{name}` must be known.", "Give a column or a number.")
        # When a row entered the study says nothing of what is to be predicted.
        if name != "lower" or not names_in(tree).keys() & entry:
            yield "formula", tree
    for unknown in unknowns.values():
        for variable in unknown.terms.used() if unknown.terms else ():
            yield unknown.field, variable


def groups_read(unknowns: dict[str, Unknown]) -> Iterator[tuple[str, Tree]]:
    """Each factor that groups the rows for a random term, with the field that holds it."""
    for unknown in unknowns.values():
        for term in unknown.terms.random if unknown.terms else ():
            yield from ((unknown.field, tree) for tree in term.labelling)


class RowChoice:
    """Starts from the request's subset, and loses each row that any model cannot use."""

    def __init__(self, data: Evaluator, subset: str | None) -> None:
        self.data = data
        self.wanted = np.ones(data.table.rows, bool)
        self.gaps: dict[str, Array] = {}
        self._conditions: list[str] = []
        self._causes = "missing values"
        if subset is not None:
            condition = read_expression(subset, "subset")
            with within("subset"):
                holds = data.condition(condition)
            self.wanted = holds != 0
            self.gaps[spell(condition)] = np.isnan(holds)
            self._conditions.append(f"({spell(condition)})")

    def require(self, spec: Specification, unknowns: dict[str, Unknown]) -> None:
        """Notes the rows in which something that this model reads is missing."""
        with within("formula"):
            needed = [("formula", part) for part in response_parts(spec)]
            if (site := spec.statement.site) is not None:
                self._need(spell(site), call("factor", site))
        if censoring := spec.censoring:
            if "upper" in censoring.trees:
                self.gaps[spell(needed.pop()[1])] = rows_without_response(censoring, spec.response, self.data)
            needed += [(censoring.field(name), tree) for name, tree in censoring.trees.items() if name != "upper"]
        needed += predictors_read(spec, unknowns)
        needed += [(spec.frequencies_field, spec.frequencies)] if spec.frequencies else []
        for field, tree in needed:
            with within(field):
                self._need(tree.name if isinstance(tree, Name) else spell(tree), tree)
        for field, tree in groups_read(unknowns):
            with within(field):
                self._need(", ".join(names_in(tree)), tree)
        if precisions := spec.precisions:
            # A row of precision 0 says nothing, and `lm` leaves it out too.
            with within("precisions"):
                missing = self.data.missing(precisions)
                self.gaps[spell(precisions)] = missing | (self.data.numbers(precisions) == 0)
                if np.any(self.gaps[spell(precisions)]):
                    self._conditions.append(f"({spell(precisions)}) != 0")
                if np.any(self.gaps[spell(precisions)] & ~missing):
                    self._causes = "missing values or a precision of 0"

    def _need(self, label: str, tree: Tree) -> None:
        self.gaps[label] = self.data.missing(tree)
        if np.any(self.gaps[label]):
            self._conditions.append(f"!is.na({spell(tree)})")

    def subset(self) -> str | None:
        """With this as its subset, any one of the models has the same rows."""
        return " & ".join(dict.fromkeys(self._conditions)) or None

    def rows(self, frequencies: Tree | None) -> tuple[Array, list[Notice]]:
        """The rows to fit. One that was seen 0 times is no row at all."""
        if frequencies is not None:
            self.wanted = self.wanted & (self.data.variable(frequencies).values != 0)
        counts = {
            label: int(np.count_nonzero(gap & self.wanted)) for label, gap in self.gaps.items() if np.count_nonzero(gap)
        }
        gaps = [label for label, count in counts.items() if count]
        lost = self.wanted & np.logical_or.reduce([self.gaps[label] for label in gaps], initial=False)
        rows = np.flatnonzero(self.wanted & ~lost)
        if not len(rows):
            cause = f"every row lacks a value of {quoted(gaps)}" if gaps else "none is in the subset and was seen"
            raise Refusal("no_rows", f"No row is left to fit: {cause}.", "Check the data and the subset.")
        if not gaps:
            return rows, []
        dropped = np.flatnonzero(lost) + 1
        message = (
            f"{counted(len(dropped), 'row')} of {len(dropped) + len(rows):,} had {self._causes} and "
            f"{'was' if len(dropped) == 1 else 'were'} left out of every model: {listed(dropped.tolist())}. "
            f"Missing: {listed(f'`{label}` in {counts[label]:,}' for label in gaps)}."
        )
        return rows, [Notice(code="rows_dropped", message=message)]
