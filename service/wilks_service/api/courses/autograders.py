"""A grade as Gradescope's or PrairieLearn's results.json."""

from typing import Any, Literal

from wilks_schemas.problems import Problem
from wilks_schemas.submissions import Grade

Format = Literal["json", "gradescope", "prairielearn"]
# Names and feedback can quote a student, so Gradescope must not read them as HTML or Markdown.
_AS_TEXT = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}


def results(grade: Grade, shape: Format) -> dict[str, Any]:
    summary = (
        f"{grade.score:g} of {grade.max_score:g} points{', after the deduction for lateness' if grade.late else ''}."
    )
    if shape == "gradescope":
        tests = [
            {
                "name": question.name,
                "number": str(number),
                "score": question.score,
                "max_score": question.max_score,
                "status": "passed" if question.status == "correct" else "failed",
                "output": question.feedback,
            }
            for number, question in enumerate(grade.questions, 1)
        ]
        return {"score": grade.score, "output": summary, "stdout_visibility": "hidden", "tests": tests, **_AS_TEXT}
    if shape == "prairielearn":
        tests = [
            {"name": found.name, "points": found.score, "max_points": found.max_score, "message": found.feedback}
            for found in grade.questions
        ]
        return {"gradable": True, "score": min(grade.score / grade.max_score, 1.0), "message": summary, "tests": tests}
    return grade.model_dump(mode="json")


def refused_results(problem: Problem, shape: Format) -> dict[str, Any]:
    """For answers that were not graded. In PrairieLearn they cost no attempt."""
    message = " ".join(filter(None, [problem.field and f"In `{problem.field}`:", problem.detail, problem.hint]))
    if shape == "prairielearn":
        return {"gradable": False, "format_errors": [message]}
    return {"score": 0, "output": message, "stdout_visibility": "hidden", "extra_data": {"graded": False}, **_AS_TEXT}
