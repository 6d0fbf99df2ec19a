"""Which running work must make way for other work."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

SLICE_SECONDS = 0.2
"""The processor time up to which any job counts as quick."""
OVERRUN_SECONDS = 3.0
"""A job may stay in the quick pool for so long, if it would otherwise wait behind long ones."""


@dataclass(frozen=True)
class Work:
    """What one process of a pool is doing."""

    slot: int
    account: bytes
    cpu_seconds: float
    helping: bool = False


def too_long_for_quick(pool: Sequence[Work], may_overrun: int) -> list[Work]:
    """The jobs that move to the long queue. Those that have most to lose are the ones that stay."""
    past = sorted((work for work in pool if work.cpu_seconds > SLICE_SECONDS), key=lambda work: -work.cpu_seconds)
    staying = [work for work in past if work.cpu_seconds <= OVERRUN_SECONDS][:may_overrun]
    return [work for work in past if work not in staying]


def surplus_helpers(pool: Sequence[Work], cores: int) -> list[Work]:
    """Helpers may use only the cores that no job needs."""
    helpers = [work for work in pool if work.helping]
    return helpers[max(cores - (len(pool) - len(helpers)), 0) :]


def extra_job(pool: Sequence[Work]) -> Work | None:
    """The job that gives its process to an owner who has none: the one with least done, of the owner with most."""
    held = Counter(work.account for work in pool if not work.helping)
    extras = [work for work in pool if not work.helping and held[work.account] > 1]
    return min(extras, key=lambda work: (-held[work.account], work.cpu_seconds), default=None)
