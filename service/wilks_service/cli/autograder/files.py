"""Assignments and answers in files, graded in this process with no server and no network."""

import json
import time
from pathlib import Path
from typing import Any

from wilks_courses.assignments import AssignmentRunner
from wilks_courses.questions import AnswerKey
from wilks_engine.validation import parsed
from wilks_readers.files import read_file
from wilks_schemas import limits
from wilks_schemas.assignments import AssignmentRequest
from wilks_schemas.datasets import ReadOptions
from wilks_schemas.problems import Refusal
from wilks_service.api.courses.authoring import checked_requests
from wilks_service.api.courses.autograders import Format, refused_results, results
from wilks_service.cli.autograder.gradescope import Metadata, Standing
from wilks_service.reports.context import loader
from wilks_store.submissions import late_credit, require_attempt
from wilks_worker.sampler import STAN


def open_assignment(path: Path) -> AssignmentRunner:
    """Text in the place of data is a file's path from the assignment's folder."""
    assignment = parsed(AssignmentRequest, _bytes(path, limits.REQUEST_BYTES))
    checked_requests(assignment)
    if assignment.personal and assignment.seed is None:
        hint = "Add any large whole number, and keep it from students."
        raise Refusal("invalid_request", "Without a server, students' own data needs a `seed`.", hint, field="seed")
    load = loader(lambda name: read_file(_bytes(path.parent / name, limits.UPLOAD_BYTES), ReadOptions()))
    return AssignmentRunner(assignment, load, STAN)


def student_key(
    runner: AssignmentRunner, student: str | None, key_file: Path | None = None
) -> tuple[AssignmentRunner, AnswerKey]:
    if runner.assignment.personal is None:
        key = parsed(AnswerKey, key_file.read_bytes()) if key_file else runner.key()
        if [question.name for question in key.questions] != list(runner.requests):
            raise Refusal(
                "invalid_request", "The key is of other questions.", "Make it with `wilks assignments check`."
            )
        return runner, key
    if student is None:
        raise Refusal("invalid_request", "Each student has their own data.", "Say whose with `--student`.")
    return runner.personalised(student)


def grade_file(
    runner: AssignmentRunner, key: AnswerKey, answers: Path, metadata: Metadata | None, shape: Format
) -> dict[str, Any]:
    """Grades a file of answers. A fault in them becomes a result, since an autograder has nowhere else to show it."""
    rules = runner.assignment
    standing = metadata.standing(rules) if metadata else Standing()
    try:
        credit = None
        if metadata is not None:
            require_attempt(rules, standing.attempts)
            handed_in = metadata.created_at.timestamp() if metadata.created_at else time.time()
            credit = late_credit(metadata.extended(rules), handed_in)
        grade = runner.grade(key, _answers(answers, key), credit)
    except Refusal as refusal:
        if shape == "json":
            raise
        report = refused_results(refusal.problem, shape)
    else:
        report = results(grade, shape)
        counting = max(grade.score, standing.score) if rules.counts == "best" else grade.score
        standing = Standing(attempts=standing.attempts + 1, score=counting)
    if shape != "gradescope":
        return report
    # Gradescope keeps the latest submission's score, so that one must carry the score that counts.
    if standing.score > report["score"]:
        report["output"] += f" Your earlier score of {standing.score:g} stands."
    return report | {"score": standing.score, "extra_data": report.get("extra_data", {}) | standing.model_dump()}


def _answers(path: Path, key: AnswerKey) -> dict[str, Any]:
    """The answers alone, the body of a submission, or PrairieLearn's data.json."""
    hint = 'Hand in one JSON object, such as {"question": 1.23}.'
    if path.is_symlink():
        raise Refusal("invalid_request", f"`{path.name}` is a link, not a file.", hint)
    try:
        content = json.loads(_bytes(path, limits.REQUEST_BYTES))
        json.dumps(content, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        raise Refusal("invalid_request", f"`{path.name}` is not JSON.", hint) from None
    names = {question.name for question in key.questions}
    if isinstance(content, dict) and isinstance(content.get("submitted_answers"), dict):
        return {name: value for name, value in content["submitted_answers"].items() if name in names}
    if isinstance(content, dict) and "answers" in content.keys() - names:
        content = content["answers"]
    if not isinstance(content, dict):
        raise Refusal("invalid_request", f"`{path.name}` does not hold answers by question.", hint)
    return content


def _bytes(path: Path, limit: int) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise Refusal("too_large", f"`{path.name}` is larger than {limit // 10**6} MB.")
        return path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    except (OSError, ValueError):
        raise Refusal("not_found", f"There is no file `{path.name}` to read.", "Check its name.") from None
