"""Whatever a result offers to ask about can be keyed, and the value that was shown is a right answer."""

import json
from pathlib import Path

import pytest

from courses.test_marking import runner
from support.samples import EXAMPLES
from support.school import question
from wilks_courses.acceptance import acceptance
from wilks_courses.askables import askables
from wilks_schemas import limits
from wilks_schemas.analyses import ANALYSES
from wilks_schemas.datasets import ReadOptions
from wilks_service.cli.offline import run_request

SAMPLED = [name for name in EXAMPLES if ANALYSES[name].queue == "stan"]


def offers(found):
    """The fields of each question, with the answer that was shown for it."""
    for table in found.tables:
        for row in table.rows:
            yield from (({"answer": number.answer, "kind": "number"}, number.value) for number in row.numbers)
            if row.interval:
                yield {"answer": row.interval.answer, "kind": "interval"}, row.interval.value.replace("no limit", "NA")
        if table.row_names:
            yield (
                {"answer": table.answer, "kind": "table", "rows": table.row_names[:12], "columns": list(table.columns)},
                None,
            )
    for other in found.others:
        shown = (
            None
            if other.answer == "adjustment_sets" or (other.answer, other.kind) == ("best", "model")
            else other.value
        )
        yield other.model_dump(include={"answer", "kind", "choices"}), shown


@pytest.mark.parametrize("analysis", [name for name in EXAMPLES if name not in SAMPLED])
def test_every_offer_makes_a_question(analysis):
    request = EXAMPLES[analysis] | ({"seed": 1} if "seed" in ANALYSES[analysis].request.model_fields else {})
    job = run_request(request, analysis, Path, ReadOptions(), lambda _: None)
    found = list(offers(askables(analysis, job.request, json.loads(job.result.model_dump_json()))))
    assert found
    for start in range(0, len(found), limits.QUESTIONS):
        part = found[start : start + limits.QUESTIONS]
        assignment = runner(
            *(question(f"q{at}", analysis=analysis, request=request, **fields) for at, (fields, _) in enumerate(part))
        )
        key = assignment.key()
        marks = assignment.grade(key, {f"q{at}": shown for at, (_, shown) in enumerate(part)}, None).questions
        assert [offer for offer, mark in zip(part, marks, strict=True) if offer[1] and mark.status != "correct"] == []
        words = map(acceptance, assignment.assignment.questions, key.keys)
        assert all(said.summary or said.numbers for said in words)
