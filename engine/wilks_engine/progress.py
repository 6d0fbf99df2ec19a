"""How an analysis tells its caller how far it has come."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Takes the fraction of the work that is done."""


def portion(progress: Progress, start: float, stop: float) -> Progress:
    """The progress of one stage, which spans `start` to `stop` of the whole."""
    return lambda done: progress(start + done * (stop - start))
