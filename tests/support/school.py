"""A server with keys, its courses, and an assignment whose answers are known from R."""

import csv
import io
import secrets

import httpx
from typer.testing import CliRunner

from serving import Server, variables
from wilks_service.cli.main import app

FIR = "cones ~ dnbinom(mu = a * dbh^b, size = k)"
BY_WAVE = {"name": "full", "formula": FIR, "parameters": {"a": {"formula": "~ wave"}, "b": {"formula": "~ wave"}}}
MODELS = [{"name": "no_wave", "formula": FIR}, BY_WAVE]


def question(name, answer, analysis="fits", request=None, **options):
    return {"name": name, "analysis": analysis, "request": request or {"model": FIR}, "answer": answer, **options}


def homework(**rules):
    questions = [
        question("aic", "aic", points=2, prompt="What is the AIC?"),
        question("best", "best", "comparisons", {"models": MODELS}),
    ]
    return {"title": "Fir cones", "data": {"example": "fir"}, "questions": questions, **rules}


RIGHT = {"aic": 2278.03, "best": "no_wave"}
PAST, FUTURE = "2001-01-01T00:00:00Z", "2400-01-01T00:00:00Z"


def submit(client, assignment, answers=RIGHT, token=None, **fields):
    headers = {"Idempotency-Key": token} if token else None
    return client.post(f"{assignment}/submissions", json={"answers": answers, **fields}, headers=headers)


def gradebook(course, assignment):
    rows = csv.DictReader(io.StringIO(course.instructor.get(f"{assignment}/gradebook").text))
    return {row["student"]: row for row in rows}


def wilks(*arguments, succeeds=True, **settings):
    outcome = CliRunner().invoke(app, list(map(str, arguments)), env=variables(**settings))
    assert (outcome.exit_code == 0) == succeeds, (outcome.output, outcome.exception)
    return outcome.stdout.strip() if succeeds else outcome.stderr


def code(reply):
    return reply.status_code, reply.json().get("code")


class School(Server):
    def wilks(self, *arguments, **options):
        return wilks(*arguments, **self.settings, **options)

    def holding(self, key):
        headers = {"Authorization": f"Bearer {key}", "Prefer": "wait=120"}
        return httpx.Client(base_url=self.url, headers=headers, timeout=240, trust_env=False)

    def course(self):
        return Course(self)


class Course:
    def __init__(self, school):
        self.school, self.id = school, f"course-{secrets.token_hex(4)}"
        self.key = school.wilks("keys", "create", "instructor-1", "--course", self.id, "--role", "instructor")
        self.instructor = school.holding(self.key)

    def member(self, name="student-1", role="student", **limits):
        reply = self.instructor.post("/v1/keys", json={"name": name, "role": role, "limits": limits})
        assert reply.status_code == 201, reply.text
        return self.school.holding(reply.json()["key"])

    def assign(self, assignment=None, **rules):
        """The path of a new assignment."""
        reply = self.instructor.post("/v1/assignments", json=assignment or homework(**rules))
        assert reply.status_code == 200, reply.text
        return reply.headers["Location"]
