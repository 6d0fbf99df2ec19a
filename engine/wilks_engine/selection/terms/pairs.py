"""The two models that test each term. Both lack the terms that contain it, and have all the others: type II."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from wilks_engine.formula.terms import RandomTerm, Term, Terms
from wilks_engine.model.binding import BoundModel, with_terms
from wilks_engine.selection.model_space import ModelSpace, ModelTerm, shared_symbol


@dataclass(frozen=True)
class FixedPair:
    """A term of a GLM formula or a submodel, with the subsets of a model space that test it."""

    term: ModelTerm
    reduced: int
    full: int


@dataclass(frozen=True)
class RandomPair:
    """A random term, or one slope of it."""

    name: str
    reduced: BoundModel
    full: BoundModel


def fixed_pairs(space: ModelSpace) -> Iterator[FixedPair]:
    """As in R's `car::Anova`. A term whose coefficients are fixed is not tested, and nor are those within it."""
    for at, term in enumerate(space.terms):
        if not space.kept >> at & 1:
            full = sum(1 << other for other, margins in enumerate(space.margins) if not margins >> at & 1)
            yield FixedPair(term, full & ~(1 << at), full)


def random_pairs(model: BoundModel) -> Iterator[RandomPair]:
    """As in lmerTest's `ranova`: a slope goes with its correlations. An intercept is tested without the slopes."""
    for symbol, unknown in {shared_symbol(symbol): unknown for symbol, unknown in model.unknowns.items()}.items():
        prefix = "" if unknown.of_formula else f"{unknown.name}."
        for term in unknown.terms.random if unknown.terms else ():
            parts = [frozenset[int]()] * term.columns.intercept + list(term.columns.terms)
            for part in parts:
                kept = [other for other in parts if not part < other]
                name = f"{term.columns.label(part)} in {_written(term, parts)}" if part and len(parts) > 1 else ""
                reduced = _with_parts(model, symbol, term, [other for other in kept if other != part])
                full = model if kept == parts else _with_parts(model, symbol, term, kept)
                yield RandomPair(prefix + (name or _written(term, [part])), reduced, full)


def _written(term: RandomTerm, parts: list[Term]) -> str:
    labels = ["0"] * all(parts) + [term.columns.label(part) for part in parts if part]
    return f"({' + '.join(labels) or 1} {'|' if term.correlated or len(parts) == 1 else '||'} {term.group})"


def _with_parts(model: BoundModel, symbol: str, term: RandomTerm, parts: list[Term]) -> BoundModel:
    """The model with just these parts of one random term. The empty part is the intercept."""
    columns = replace(term.columns, intercept=not all(parts), terms=tuple(filter(None, parts)))

    def changed(terms: Terms) -> Terms:
        kept = (replace(term, columns=columns) if own == term else own for own in terms.random if own != term or parts)
        return replace(terms, random=tuple(kept))

    unknowns = model.unknowns.items()
    return with_terms(model, {s: changed(own.terms) for s, own in unknowns if shared_symbol(s) == symbol and own.terms})
