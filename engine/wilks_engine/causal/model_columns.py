"""The columns that a model reads, and the coefficients that go with one of them."""

from wilks_engine.formula.tree import Call, Name, Tree, names_in
from wilks_engine.model.binding import BoundModel
from wilks_engine.model.rows import groups_read, predictors_read


def columns_used(model: BoundModel) -> frozenset[str]:
    """Every column on the right side: in terms, groups, offsets, submodels, expressions and `size`."""
    unknowns = model.unknowns
    names = {
        name for _, tree in (*predictors_read(model.spec, unknowns), *groups_read(unknowns)) for name in names_in(tree)
    }
    return frozenset(names & model.data.table.columns.keys())


def location_symbols(model: BoundModel) -> set[str] | None:
    """The names in a distribution's location, where its other arguments only set the scatter about that."""
    statement, distribution = model.spec.statement, model.distribution
    if not (distribution.location_is_mean or distribution.has_deviance):
        return None
    return {name for tree in (statement.arguments[0], statement.trials) if tree for name in names_in(tree)}


def location_columns(model: BoundModel) -> frozenset[str]:
    """Those of `columns_used` that do more than set the scatter, as `z` in `sigma ~ z` does."""
    if (names := location_symbols(model)) is None:
        return columns_used(model)
    terms = [own.terms for symbol, own in model.unknowns.items() if symbol in names and own.terms]
    trees = [tree for own in terms for tree in (*own.used(), *(t for each in own.random for t in each.factors))]
    return columns_used(model) & {*names, *(name for tree in trees for name in names_in(tree))}


def coefficients_of(model: BoundModel, column: str) -> list[str]:
    """Those of each term that reads the column; and in a written-out formula, the parameters that act on it."""
    acting = {name for tree, _ in model.spec.statement.written.values() for name in _acting_on(tree, column)}
    found = []
    for symbol, layout in model.layouts.items():
        if symbol in acting:
            found += [slot.name for slot in layout.slots]
        elif design := layout.design:
            reading = {at for at, tree in enumerate(design.terms.variables) if column in names_in(tree)}
            pairs = zip(layout.slots, design.columns, strict=True)
            found += [slot.name for slot, parts in pairs if any(at in reading for at, _ in parts)]
    return found


def _acting_on(tree: Tree, column: str) -> set[str]:
    """The names that meet the column other than by being added to it: `b` in `a + b * x`, both in `a * x^b`."""
    found, pending = set[str](), [tree]
    while pending:
        part = pending.pop()
        if not isinstance(part, Call) or column not in names_in(part):
            continue
        # A shift of the column itself shapes the curve, as `c` does in `b * (x - c)`.
        shifted = any(isinstance(argument, Name) and argument.name == column for argument in part.arguments)
        for argument in part.arguments:
            if column in (names := names_in(argument)):
                pending.append(argument)
            elif part.function not in ("+", "-") or (shifted and part is not tree):
                found.update(names)
    return found
