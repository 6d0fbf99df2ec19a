"""A finished analysis, with the means to learn what its result does not hold."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from wilks_engine.table import Reading
from wilks_schemas.base import Result
from wilks_schemas.datasets import InlineData


@dataclass(frozen=True)
class Study:
    analysis: str
    request: Any
    """Of the analysis's own type, and so is `result`."""
    result: Any
    load: Callable[[str | InlineData], Reading]
    follow: Callable[[str, dict[str, Any]], Result]
    """Runs a further analysis for the same caller."""
    draws: Callable[[], str | None]
