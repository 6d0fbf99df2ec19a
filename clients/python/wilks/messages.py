"""Wilks's refusals and warnings, as Python's."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from wilks_schemas.analyses import ANALYSES
from wilks_schemas.base import Notice
from wilks_schemas.problems import Problem, Refusal
from wilks_service.reports.text.text import problem_text


class WilksError(Exception):
    """A request that was refused, or whose job failed. Branch on `code`, since the wording may change."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem, self.code, self.hint = problem, problem.code, problem.hint

    def __str__(self) -> str:
        return in_python(problem_text(self.problem)).rstrip()


class WilksWarning(UserWarning):
    """One of a result's `warnings`."""

    def __init__(self, notice: Notice) -> None:
        super().__init__(notice)
        self.code, self._message = notice.code, notice.message

    def __str__(self) -> str:
        return in_python(self._message)


def in_python(text: str) -> str:
    """With functions in the place of routes."""
    return re.sub(
        r"/v1/([a-z-]+)", lambda route: f"{ANALYSES[route[1]].function}()" if route[1] in ANALYSES else route[0], text
    )


@contextmanager
def refusals_as_errors() -> Iterator[None]:
    """The engine's own traceback would only bury the message."""
    try:
        yield
    except Refusal as refusal:
        raise WilksError(refusal.problem) from None
