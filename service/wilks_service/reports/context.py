"""What a report or a plot is made from: a request, its result, and access to its data and to further analyses."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from wilks_engine.table import Reading
from wilks_readers.sources import read_inline
from wilks_schemas.base import Result
from wilks_schemas.datasets import InlineData


def loader(named: Callable[[str], Reading]) -> Callable[[str | InlineData], Reading]:
    """Reads each dataset once, however many threads ask for it at a time."""
    known: list[tuple[str | InlineData, Reading]] = []
    lock = threading.Lock()

    def load(data: str | InlineData) -> Reading:
        with lock:
            if (found := next((reading for earlier, reading in known if earlier == data), None)) is None:
                known.append((data, found := named(data) if isinstance(data, str) else read_inline(data)))
            return found

    return load


@dataclass(frozen=True)
class ReportContext:
    analysis: str
    request: Any
    """An instance of the analysis's request class, as `result` is of its result class."""
    result: Any
    load: Callable[[str | InlineData], Reading]
    name_of: Callable[[str], str]
    """What its reader knows a stored dataset or a file as."""
    follow: Callable[[str, dict[str, Any]], Result]
    """Runs a further analysis for the same caller."""
    draws: Callable[[], str | None]
