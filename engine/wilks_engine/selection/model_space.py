"""The subsets of a model's terms that respect marginality, each as the bits of an integer."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from wilks_engine.arrays import Array
from wilks_engine.distributions.families import LINEAR_PREDICTOR
from wilks_engine.formula.design import plan_design
from wilks_engine.formula.parser import parse_formula
from wilks_engine.formula.terms import Term, Terms, expand_terms
from wilks_engine.formula.tree import names_in, spell
from wilks_engine.model.binding import BoundModel, with_terms, without_aliased
from wilks_engine.phrases import suggestion
from wilks_schemas import limits
from wilks_schemas.problems import Refusal, within

_MOST_TERMS = 62
"""A subset must fit in a signed 64-bit integer."""


@dataclass(frozen=True)
class ModelTerm:
    """A term of a GLM formula or of a submodel."""

    name: str
    symbol: str
    term: Term
    variables: frozenset[str]
    columns: frozenset[str]
    """The columns of the data that it reads."""
    coefficients: tuple[int, ...]


def shared_symbol(symbol: str) -> str:
    """A multinomial's linear predictors gain and lose a term together."""
    return LINEAR_PREDICTOR if symbol.startswith(2 * LINEAR_PREDICTOR) else symbol


def model_terms(model: BoundModel) -> list[ModelTerm]:
    """Every term of the model's GLM formula and submodels, with the positions of its estimated coefficients."""
    found: dict[tuple[str, Term], ModelTerm] = {}
    for symbol, layout in model.layouts.items():
        if (design := layout.design) is None:
            continue
        symbol, places = shared_symbol(symbol), defaultdict(list)
        prefix = "" if layout.unknown.of_formula else f"{layout.unknown.name}."
        for parts, slot in zip(design.columns, layout.slots, strict=True):
            if slot.index is not None:
                places[frozenset(index for index, _ in parts)].append(slot.index)
        for term in design.terms.terms:
            trees = [design.terms.variables[index] for index in term]
            columns = frozenset(name for tree in trees for name in names_in(tree) if name in model.data.table.columns)
            name, variables = prefix + design.terms.label(term), frozenset(map(spell, trees))
            earlier = found[symbol, term].coefficients if (symbol, term) in found else ()
            found[symbol, term] = ModelTerm(name, symbol, term, variables, columns, (*earlier, *places[term]))
    return list(found.values())


def named_terms(terms: list[ModelTerm], names: list[str], field: str) -> list[int]:
    """The position of each named term in `terms`. Spaces and the order within an interaction do not matter."""
    found = []
    for at, name in enumerate(names):
        with within(f"{field}[{at}]"):
            matches = [index for index, term in enumerate(terms) if term.name == name]
            if not matches:
                written = expand_terms(parse_formula(f"~ {name}")[1], ())
                wanted = [frozenset(spell(written.variables[index]) for index in term) for term in written.terms]
                matches = [index for index, term in enumerate(terms) if term.variables in wanted]
                matches *= len({terms[index].variables for index in matches}) == len(wanted)
            if not matches:
                hint, choices = suggestion(name, [term.name for term in terms])
                detail = f"The model has no term `{name}`."
                raise Refusal("unknown_parameter", detail, hint, value=name, choices=choices)
        found += matches
    return found


class ModelSpace:
    """The models that keep some of one model's terms, as MuMIn's `dredge` lists them.

    A subset is an integer with one bit for each of `terms`. `margins` holds the lower-order terms that each one needs,
    and `kept` those that every subset has.
    """

    def __init__(self, model: BoundModel, keep: list[str], most_terms: int = _MOST_TERMS) -> None:
        """Subsets of more than the usual `most_terms` must be Python's integers, and cannot be listed."""
        self.model, self.terms = model, model_terms(model)
        if not self.terms:
            hint = "Write a GLM formula such as `y ~ a + b`, or give a parameter a submodel."
            raise Refusal("invalid_model", "The model has no terms to choose among.", hint, field=model.field)
        if len(self.terms) > most_terms:
            raise _too_many()
        self.margins = [
            sum(1 << at for at, low in enumerate(self.terms) if low.symbol == term.symbol and low.term < term.term)
            for term in self.terms
        ]
        self.kept = 0
        # A term with a fixed coefficient is as good as an offset.
        fixed = [at for at, term in enumerate(self.terms) if not term.coefficients]
        for at in (*named_terms(self.terms, keep, "keep"), *fixed):
            self.kept |= 1 << at | self.margins[at]
        self._owners = np.full(len(model.names), -1)
        for at, term in enumerate(self.terms):
            self._owners[list(term.coefficients)] = at

    def subsets(self, most_terms: int | None = None, most: int = limits.SUBSETS) -> Array:
        """Every subset with up to `most_terms` terms that respects marginality. More than `most` are refused."""
        found = np.array([self.kept])
        for at, margins in enumerate(self.margins):
            if not self.kept >> at & 1:
                bases = found[(found & margins == margins) & (np.bitwise_count(found) < (most_terms or _MOST_TERMS))]
                if len(found) + len(bases) > most:
                    raise _too_many(most)
                found = np.r_[found, bases | 1 << at]
        return found

    def included(self, subsets: Array) -> Array:
        """Whether each subset has each term: (subsets, terms)."""
        return np.asarray(subsets[:, None] >> np.arange(len(self.terms)) & 1, bool)

    def free(self, subsets: Array) -> Array:
        """Whether each subset estimates each coefficient of the whole model: (subsets, coefficients)."""
        return np.ascontiguousarray(np.c_[self.included(subsets), np.ones(len(subsets), bool)][:, self._owners])

    def names(self, subset: int) -> list[str]:
        """The labels of a subset's terms."""
        return [term.name for at, term in enumerate(self.terms) if subset >> at & 1]

    def model_of(self, subset: int) -> BoundModel:
        """A subset as a model of its own, with factors coded as if its formula had been written out."""
        return with_terms(self.model, self._terms_of(subset))

    def whole(self) -> BoundModel:
        """The model with every term, less any aliased columns."""
        return without_aliased(self.model)

    def shares_columns(self) -> bool:
        """Whether every subset's design is made of the whole model's columns, as it is unless factors get recoded."""
        for at, term in enumerate(self.terms):
            symbol, design = next(
                (s, lay.design) for s, lay in self.model.layouts.items() if shared_symbol(s) == term.symbol
            )
            if design and not design.levels.keys().isdisjoint(term.term):
                least = self._terms_of(self.kept | self.margins[at] | 1 << at)[symbol]
                if not set(plan_design(least, self.model.data, self.model.rows).columns) <= {(), *design.columns}:
                    return False
        return True

    def _terms_of(self, subset: int) -> dict[str, Terms]:
        chosen = [term for at, term in enumerate(self.terms) if subset >> at & 1]
        return {
            symbol: replace(
                layout.design.terms, terms=tuple(term.term for term in chosen if term.symbol == shared_symbol(symbol))
            )
            for symbol, layout in self.model.layouts.items()
            if layout.design
        }


def _too_many(most: int = limits.SUBSETS) -> Refusal:
    hint = "Choose among so many terms with the lasso, at /v1/regularizations; or narrow it with `keep` or `max_terms`."
    detail = f"The model has more than {most:,} subsets or {_MOST_TERMS} terms."
    return Refusal("limit_exceeded", detail, hint, field="model")
