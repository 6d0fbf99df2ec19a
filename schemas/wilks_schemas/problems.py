"""RFC 9457 problems, and the exception that carries one."""

from collections.abc import Sequence
from typing import Literal, Self

from wilks_schemas.base import Output

Code = Literal[
    "ambiguous_argument",
    "ambiguous_data",
    "broken_question",
    "conflict",
    "cyclic_graph",
    "degenerate_fold",
    "doubtful_column",
    "forbidden",
    "foreign_request",
    "incomparable_models",
    "internal_error",
    "invalid_model",
    "invalid_prior",
    "invalid_program",
    "invalid_request",
    "invalid_values",
    "launch_refused",
    "likely_typo",
    "limit_exceeded",
    "memory_limit",
    "method_not_allowed",
    "no_adjustment_set",
    "no_attempts_left",
    "no_estimates",
    "no_rows",
    "no_valid_start",
    "not_found",
    "not_nested",
    "not_normalised",
    "not_ready",
    "past_due",
    "platform_unreachable",
    "priors_required",
    "rate_limited",
    "response_outside_support",
    "sampling_failed",
    "stan_unavailable",
    "storage_full",
    "storage_unavailable",
    "syntax_error",
    "time_limit",
    "too_large",
    "too_many_jobs",
    "unauthorized",
    "unknown_column",
    "unknown_distribution",
    "unknown_function",
    "unknown_level",
    "unknown_parameter",
    "unknown_variable",
    "unreadable_data",
    "workbench_closed",
    "worker_lost",
]

_STATUS: dict[Code, int] = {
    "foreign_request": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "too_large": 413,
    "internal_error": 500,
    "worker_lost": 500,
    "not_ready": 503,
    "storage_unavailable": 503,
    "stan_unavailable": 503,
    "conflict": 409,
    "forbidden": 403,
    "launch_refused": 401,
    "no_attempts_left": 409,
    "past_due": 409,
    "platform_unreachable": 503,
    "rate_limited": 429,
    "storage_full": 429,
    "too_many_jobs": 429,
    "unauthorized": 401,
    "workbench_closed": 403,
}
_ROWS_LISTED = 20
_VALUE_CHARACTERS = 200


class Position(Output):
    """A token in a formula: characters `start` up to, not including, `end`, counted from 0."""

    text: str
    start: int
    end: int
    line: int = 1
    """The line of `text` that it begins on, counted from 1."""


class Problem(Output):
    type: str
    title: str
    status: int
    code: Code
    detail: str
    """What was found, and where."""
    hint: str | None = None
    """What to try."""
    field: str | None = None
    """The request field at fault, such as `models[1].formula`."""
    value: str | None = None
    rows: list[int] | None = None
    """The first rows at fault, counted from 1 below the header."""
    position: Position | None = None
    choices: list[str] | None = None
    """Valid names, nearest first."""
    instance: str | None = None
    """The job that failed, when a POST answers with its error."""


class Refusal(Exception):
    """Input that Wilks will not compute on, with what to do about it."""

    def __init__(
        self,
        code: Code,
        detail: str,
        hint: str | None = None,
        *,
        field: str | None = None,
        value: str | None = None,
        rows: Sequence[int] | None = None,
        position: Position | None = None,
        choices: Sequence[str] | None = None,
    ) -> None:
        super().__init__(detail)
        self.problem = Problem(
            type=f"urn:wilks:problem:{code}",
            title=code.replace("_", " ").capitalize(),
            status=_STATUS.get(code, 422),
            code=code,
            detail=detail,
            hint=hint,
            field=field,
            value=None if value is None else value[:_VALUE_CHARACTERS],
            rows=None if rows is None else list(rows[:_ROWS_LISTED]),
            position=position,
            choices=None if choices is None else list(choices),
        )

    @classmethod
    def of(cls, problem: Problem) -> Self:
        """That of a problem which another process has met."""
        refusal = cls(problem.code, problem.detail)
        refusal.problem = problem
        return refusal


class within:  # noqa: N801
    """Puts `field` in front of the field named by any refusal raised inside."""

    def __init__(self, field: str) -> None:
        self.field = field

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Refusal):
            inner = error.problem.field
            error.problem = error.problem.model_copy(update={"field": f"{self.field}.{inner}" if inner else self.field})
