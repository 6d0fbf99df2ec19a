"""`wilks grade`, and the bundle for Gradescope."""

import json
import subprocess
import sys
import zipfile

import pytest

from courses.school import RIGHT, homework, question, wilks
from serving import ENVIRONMENT


@pytest.fixture
def write(tmp_path):
    def written(name, content):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return tmp_path / name

    return written


def graded(*arguments):
    return json.loads(wilks("grade", *arguments))


def test_the_data_and_the_grade_are_the_servers(course, write):
    path = course.assign(personal={"method": "resample"})
    assignment = write("assignment.json", course.instructor.get(f"{path}/key").json()["definition"])
    student = course.member()
    data = student.get(f"{path}/data/data").text
    assert wilks("assignments", "data", assignment, "--student", "student-1").split() == data.split()
    key = json.loads(wilks("assignments", "check", assignment, "--student", "student-1"))
    answers = {"aic": key["keys"][0]["cells"][""]["value"]["value"] + 2, "best": key["keys"][1]["names"][0][0]}
    online = student.post(f"{path}/submissions", json={"answers": answers}).json()
    assert (
        graded(assignment, write("answers.json", answers), "--student", "student-1")["questions"] == online["questions"]
    )
    assert (online["score"], online["questions"][0]["slips"]) == (1, ["miscounted_k"])


def test_prairielearn_gets_a_fraction_or_a_format_error(write, tmp_path):
    assignment = write("assignment.json", homework())
    data = write("data.json", {"params": {}, "submitted_answers": {"aic": "2278.0", "_files": []}})
    wilks("grade", assignment, data, "--format", "prairielearn", "--output", tmp_path / "results/results.json")
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert (results["score"], [test["points"] for test in results["tests"]]) == (pytest.approx(2 / 3), [2, 0])
    (tmp_path / "link.json").symlink_to(assignment)
    for answers in (
        tmp_path / "absent.json",
        tmp_path / "link.json",
        write("a", "{"),
        write("b", [1]),
        write("c", {"aic": "x"}),
    ):
        assert graded(assignment, answers, "--format", "prairielearn")["gradable"] is False
    assert "not a number" in wilks("grade", assignment, tmp_path / "c", succeeds=False)


@pytest.mark.parametrize(
    ("rules", "earlier", "score"),
    [
        ({"attempts": 2}, [{"score": 1}, {"score": 0, "results": {"extra_data": {"graded": False}}}], 2),
        ({"attempts": 1}, [{"score": 1}], 1),
        ({}, [{"score": 3}], 3),
        ({"counts": "last"}, [{"score": 3}], 2),
        ({"due_at": "2001-01-01T00:00:00Z", "late_credit": 0.25}, [], 0.5),
    ],
)
def test_gradescopes_history_counts_attempts_and_lateness(write, rules, earlier, score):
    metadata = write("metadata.json", {"created_at": "2001-01-01T00:00:00.5-07:00", "previous_submissions": earlier})
    files = write("assignment.json", homework(**rules)), write("answers.json", {"aic": RIGHT["aic"]})
    assert graded(*files, "--format", "gradescope", "--metadata", metadata)["score"] == score


def test_the_bundle_grades_as_gradescope_runs_it(write, tmp_path):
    """setup.sh needs the network, so this Python stands in for the one that it installs."""
    awkward = "$(touch ran) '; <b>"
    write(f"course/{awkward}.csv", "y\n1\n2\n6\n")
    asked = [question(awkward, "coefficients[rate].estimate", request={"model": "y ~ dpois(rate)"})]
    assignment = write("course/assignment.json", homework(title=awkward, data=f"{awkward}.csv", questions=asked))
    wilks("assignments", "bundle", assignment, "--output", tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as bundle:
        bundle.extractall(source := tmp_path / "source")
        assert all(bundle.getinfo(name).external_attr >> 16 & 0o111 for name in ("setup.sh", "run_autograder"))
    subprocess.run(["bash", "-n", source / "setup.sh"], check=True)
    assert (source / json.loads((source / "assignment.json").read_text())["data"]).read_text() == "y\n1\n2\n6\n"
    (source / "venv").symlink_to(sys.prefix)
    write("submission/answers.json", {awkward: 3})
    write("submission_metadata.json", {"users": [{"email": "student-1@example.org"}]})
    subprocess.run(["bash", source / "run_autograder"], env=ENVIRONMENT | {"AUTOGRADER": str(tmp_path)}, check=True)
    results = json.loads((tmp_path / "results/results.json").read_text())
    assert (results["score"], results["tests"][0]["name"], results["test_name_format"]) == (1, awkward, "text")
    assert not list(tmp_path.glob("**/ran"))
