"""Which rows of a table a causal diagram rules out, as against those that have no score to be ranked by."""

from typing import Any


def ruled_out(result: Any) -> list[str]:
    if getattr(result, "causal", None) is None:
        return []
    return [row.name for row in getattr(result, "table", ()) if not row.eligible and _has_score(result, row)]


def among(result: Any) -> str:
    """What to say before naming the best model."""
    return "Of the models that the diagram allows, " if ruled_out(result) else ""


def ruled(result: Any, name: str) -> str:
    """What to say after a model's name, above its estimates."""
    return " (ruled out by the diagram)" * (name in ruled_out(result))


def _has_score(result: Any, row: Any) -> bool:
    return getattr(row, result.criterion) is not None if hasattr(result, "criterion") else None not in row.pointwise
