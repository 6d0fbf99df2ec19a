"""Reads which means a request asks for."""

from dataclasses import dataclass

from wilks_engine.formula.parser import parse_formula
from wilks_engine.formula.tree import is_call, names_in
from wilks_engine.inference.means.levels import given_levels, used_as_factor, usual_levels
from wilks_engine.inference.means.reference_grid import column_sets
from wilks_engine.inference.means.scale import Scale
from wilks_engine.model.new_rows import columns_read, group_columns
from wilks_engine.phrases import quoted, suggestion
from wilks_engine.table import Column
from wilks_schemas.means import MeansRequest
from wilks_schemas.problems import Refusal, within


@dataclass(frozen=True)
class Asked:
    """The columns that means are of, by and along, and the levels of all that the quantity depends on."""

    of: list[str]
    by: list[str]
    slope: str | None
    levels: dict[str, Column]

    @property
    def others(self) -> dict[str, Column]:
        """Those that are averaged over, or held."""
        return {name: own for name, own in self.levels.items() if name not in (*self.of, *self.by)}


def read_question(request: MeansRequest, scale: Scale) -> Asked:
    """A column may be written as it stands in the model, and `of` as emmeans' `~ tension | wool`."""
    model, columns = scale.predictand.model, scale.predictand.columns
    if scale.linear:
        columns = [name for name in columns if any(name in own for own in column_sets(scale))]
    named: dict[str, dict[str, str]] = {"of": {}, "by": {}, "slope": {}}
    for field, texts in (("of", request.of), ("by", request.by), ("slope", filter(None, [request.slope]))):
        for text in texts:
            with within(field):
                own, given = ([text], []) if text in model.data.table.columns else _names_written(text)
            named[field] |= dict.fromkeys(own, field)
            named["by"] |= dict.fromkeys(given, field)
    for name, field in (named["of"] | named["by"] | named["slope"] | dict.fromkeys(request.at, "at")).items():
        if name not in (columns_read([model]) if field in ("at", "by") else columns):
            raise _not_used(name, field, scale, columns)
    of, by, slopes = (list(names) for names in named.values())
    if twice := set(of) & set(by):
        raise Refusal(
            "invalid_request", f"{quoted(sorted(twice))} is in both `of` and `by`.", "Remove one.", field="by"
        )
    if request.slope and (request.slope not in slopes or used_as_factor(model, request.slope)):
        detail = f"`{request.slope}` is no column that the model uses as a number, so it has no slope."
        raise Refusal("invalid_request", detail, "For a factor's effect, put it in `of`.", field="slope")
    levels = {}
    for name in dict.fromkeys([*columns, *by]):
        with within(f"at.{name}"):
            usual = usual_levels(model, name, as_number=name in slopes)
            levels[name] = given_levels(model, name, request.at[name]) if name in request.at else usual
        if name in (*of, *by) and name not in request.at and len(usual.values) == 1:
            hint = f"Give some values of `{name}` in `at`, or ask for its `slope`."
            raise Refusal("invalid_request", f"`{name}` is a number, and has no levels.", hint, field="at")
    return Asked(of, by, request.slope, levels)


def _names_written(text: str) -> tuple[list[str], list[str]]:
    """Those before any bar, and those after it. Text that is no formula is taken for a column's name."""
    try:
        tree = parse_formula(text if "~" in text else f"~ {text}")[1]
    except Refusal:
        return [text], []
    sides = tree.arguments if is_call(tree, "|") else (tree,)
    return list(names_in(sides[0])) or [text], [name for side in sides[1:] for name in names_in(side)]


def _not_used(name: str, field: str, scale: Scale, columns: list[str]) -> Refusal:
    model, (hint, choices) = scale.predictand.model, suggestion(name, columns)
    detail = f"`{scale.predictand.name}` does not depend on `{name}` in this model."
    if name in group_columns([model]) and name not in columns_read([model]):
        detail, hint = f"`{name}` groups a random term.", "/v1/predictions gives the mean of each of its groups."
    elif name in columns_read([model]):
        hint = "If another parameter does, name that one in `parameter`."
    elif name not in model.data.table.columns:
        detail = f"The data has no column `{name}`."
        hint += " For a parameter's means, name it in `parameter`." * (name in model.layouts)
    return Refusal("unknown_column", detail, hint, field=field, value=name, choices=choices)
