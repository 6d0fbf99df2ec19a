"""Writes into each stored request what it meant when it was made, where the same words now mean more or are refused.

Reports, plots and students' keys are all computed from these requests again. Results and grades are not touched.
It imports nothing of Wilks, and has its own copy of what it needs of the formula language, so that it never changes.
"""

import json
import re
import unicodedata
from itertools import dropwhile
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_JOBS = sa.table("jobs", *map(sa.column, ("id", "analysis", "request", "result", "size")))
_WERE_ASYMPTOTIC = ("fits", "comparisons", "profiles", "regions", "bootstraps", "subsets", "simulations")
_KEYED = ("assignment", "variant")
_TOKEN = re.compile(r"""#[^\n]*|[\w.]+|`[^`]+`|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|==|\S""")
_ARGUMENTS = {
    "dnorm": ("mean", "sd"),
    "dlnorm": ("meanlog", "sdlog"),
    "dt": ("df", "location", "scale"),
    "dexp": ("rate",),
    "dgamma": ("shape", "rate", "scale"),
    "dweibull": ("shape", "scale"),
    "dbeta": ("shape1", "shape2"),
    "dpois": ("lambda",),
    "dnbinom": ("size", "prob", "mu"),
    "dgeom": ("prob",),
    "dbinom": ("size", "prob"),
    "dbetabinom": ("prob", "size", "theta", "shape1", "shape2"),
    "dzipois": ("lambda", "zprob"),
    "dzinbinom": ("mu", "size", "zprob"),
    "dzibinom": ("prob", "size", "zprob"),
}
_SYNONYMS = {"dt": {"mean": "location", "mu": "location", "sd": "scale", "sigma": "scale"}}

Tokens = list[re.Match[str]]


def upgrade() -> None:
    connection = op.get_bind()
    for job_id, analysis in connection.execute(sa.select(_JOBS.c.id, _JOBS.c.analysis)).all():
        own = _JOBS.c.id == job_id
        for field in ("request", "result") if analysis in _KEYED else ("request",):
            if (text := connection.scalar(sa.select(_JOBS.c[field]).where(own))) is None:
                continue
            record = json.loads(text)
            _restate(analysis, field, record)
            if record != json.loads(text):
                restated = json.dumps(record, separators=(",", ":"))
                size = _JOBS.c.size + len(restated) - len(text)
                connection.execute(_JOBS.update().where(own).values({field: restated, "size": size}))


def _restate(analysis: str, field: str, record: dict[str, Any]) -> None:
    if field == "result":
        for key in record["keys"]:
            key["model"] = key["model"] and _explicit_model(key["model"], None)
    elif analysis == "assignment":
        for question in record["assignment"]["questions"]:
            _restate(question["analysis"], field, question["request"])
    else:
        record |= {"inference": "asymptotic"} if analysis in _WERE_ASYMPTOTIC else {}
        for place in filter(record.get, ("model", "truth", "select")):
            record[place] = _explicit_model(record[place], _names([record[place]])[0])
        if models := record.get("models"):
            record["models"] = list(map(_explicit_model, _with_numbered_names(models), _names(models)))


def _with_numbered_names(models: list[str | dict[str, Any]]) -> list[str | dict[str, Any]]:
    """Models of one formula were told apart by their family if that was enough, and otherwise by their place."""
    fields = [{"formula": model} if isinstance(model, str) else model for model in models]
    kinds = [(model.get("formula"), model.get("family")) for model in fields]
    return [
        given
        if name == (model.get("name") or model.get("formula", "")) or "formula" not in model
        else model | {"name": f"{kind[0]} ({kind[1]})" if kind[1] and kinds.count(kind) == 1 else name}
        for given, model, kind, name in zip(models, fields, kinds, _names(models), strict=True)
    ]


def _names(models: list[str | dict[str, Any]]) -> list[str]:
    """What results call each model, which must outlast a change to its formula. A Stan program has no part in that."""
    fields = [{"formula": model} if isinstance(model, str) else model for model in models]
    plain = [model.get("name") or model.get("formula", "") for model in fields]
    formulas = [name for name, model in zip(plain, fields, strict=True) if "formula" in model]
    names, position = [], 0
    for name, model in zip(plain, fields, strict=True):
        position += "formula" in model
        # A model whose formula changes is written out, so it has no family to be told apart by.
        names.append(f"{name} ({position})" if not model.get("name") and formulas.count(name) > 1 else name)
    return names


def _explicit_model(given: str | dict[str, Any], name: str | None) -> str | dict[str, Any]:
    model: dict[str, Any] = {"formula": given} if isinstance(given, str) else given
    if "formula" not in model:
        return given
    if model.get("weights") is not None:
        model["frequencies"] = model.pop("weights")
    formula = unicodedata.normalize("NFC", model["formula"])
    if (call := _distribution_call(formula)) is None:
        for options in model.get("parameters", {}).values():
            if options.get("formula") is not None and options.get("link") is None:
                options["link"] = "identity"
        return given
    labels = _needed_labels(*call)
    for at, label in reversed(labels):
        formula = f"{formula[:at]}{label} = {formula[at:]}"
    return model | {"formula": formula, "name": name} if labels else given


def _distribution_call(formula: str) -> tuple[str, list[Tokens]] | None:
    """The distribution on the right side and the outermost tokens of each of its arguments; None for a GLM formula."""
    tokens = [token for token in _TOKEN.finditer(formula) if not token[0].startswith("#")]
    right = list(dropwhile(lambda token: token[0] != "~", tokens))[1:]
    call = list(dropwhile(lambda token: token[0] == "(", right))
    if len(call) < 2 or call[0][0] not in _ARGUMENTS or call[1][0] != "(":
        return None
    arguments: list[Tokens] = [[]]
    depth = 0
    for token in call[2:]:
        if depth == 0 and token[0] == ",":
            arguments.append([])
        elif depth == 0 and token[0] != ")":
            arguments[-1].append(token)
        depth += (token[0] == "(") - (token[0] == ")")
    return call[0][0], arguments


def _needed_labels(distribution: str, arguments: list[Tokens]) -> list[tuple[int, str]]:
    """Where a bare name that is one argument's stands in the place of another, and the name of that other."""
    order, synonyms = _ARGUMENTS[distribution], _SYNONYMS.get(distribution, {})
    keywords = [tokens[0][0] if len(tokens) > 1 and tokens[1][0] == "=" else "" for tokens in arguments]
    named = {synonyms.get(keyword, keyword) for keyword in keywords}
    unnamed = [tokens for tokens, keyword in zip(arguments, keywords, strict=True) if not keyword]
    labels = []
    for place, tokens in zip((place for place in order if place not in named), unnamed, strict=False):
        word = tokens[0][0].strip("`").lower() if len(tokens) == 1 else ""
        if (meant := synonyms.get(word, word)) != place and meant in order:
            labels.append((tokens[0].start(), place))
    return labels
