"""What each release stored opens whole, from its home and from its backup. `record.py` made the files."""

import json
import lzma
from pathlib import Path

import pytest

from releases.record import NESTS
from support.school import School, wilks

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/home.xz"))
SOURCES = ("home", "backup")


def unpacked(release, name):
    return lzma.decompress((release / f"{name}.xz").read_bytes())


@pytest.fixture(scope="module", params=[(r, s) for r in RELEASES for s in SOURCES], ids=lambda p: f"{p[0].name}-{p[1]}")
def opened(request, tmp_path_factory):
    """A server on the release's records, its instructor, and what the release answered at each path."""
    (release, source), folder = request.param, tmp_path_factory.mktemp("release")
    (home := folder / "home").mkdir()
    (file := home / "wilks.sqlite" if source == "home" else folder / "backup").write_bytes(unpacked(release, source))
    if source == "backup":
        wilks("restore", file, home=home)
    answers = json.loads(unpacked(release, "answers"))
    with School(home, retention_days=0) as school:
        yield school.holding(answers["key"]), answers["paths"]


def holds(new, old):
    """Whether `new` has everything that `old` had. It may have more fields."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(name in new and holds(new[name], value) for name, value in old.items())
    if isinstance(old, list):
        return isinstance(new, list) and len(new) == len(old) and all(map(holds, new, old))
    return new == old


def jobs_among(paths):
    return {path: json.loads(text) for path, text in paths.items() if path.startswith("/v1/jobs/")}


def assignment_named(paths, title):
    return next(path for path, text in paths.items() if path.count("/") == 3 and f'"title":"{title}"' in text)


def without_requests(path, record):
    """Requests and the models of keys are restated, and the tests below show that they mean the same."""
    if path.endswith("/key"):
        return {name: key | {"model": None} for name, key in record["keys"].items()}
    if path.startswith("/v1/students/"):
        # Its download of data guarded labels such as `+N`.
        return record | {"datasets": [data | {"csv": data["csv"].replace("'", "")} for data in record["datasets"]]}
    return record


def test_every_record_reads_as_it_did(opened):
    client, paths = opened
    for path, before in paths.items():
        now = client.get(path).raise_for_status().text
        if before.startswith("{"):
            assert holds(without_requests(path, json.loads(now)), without_requests(path, json.loads(before))), path
        else:
            assert now == before.replace("'", ""), path


def test_every_result_opens_in_every_format(opened):
    client, paths = opened
    jobs = jobs_among(paths)
    assert len({job["analysis"] for job in jobs.values()}) >= 16
    for path, job in jobs.items():
        for form in ("text", "csv", "markdown"):
            assert client.get(path, params={"format": form}).raise_for_status().text.strip(), (path, form)
        assert "</html>" in client.get(path, params={"format": "html"}).raise_for_status().text
        for name, plot in job["plots"].items():
            reason = client.get(plot, params={"format": "json"}).raise_for_status().json().get("usermeta")
            assert reason is None or (name == "spread" and "one mean" in reason["not_drawn"]), (path, name, reason)
        if job["analysis"] == "posteriors":
            assert len(client.get(f"{path}/draws").raise_for_status().text.splitlines()) == 401


def test_the_request_in_a_report_still_gives_its_result(opened):
    client, paths = opened
    for path, job in jobs_among(paths).items():
        before = job["result"]
        if (
            job["analysis"] not in ("fits", "profiles", "comparisons")
            or not before
            or before.get("criterion") == "qaic"
        ):
            continue
        report = client.get(path, params={"format": "markdown"}).text
        request = report[report.rindex("```json") + 7 : report.rindex("```")]
        now = client.post(f"/v1/{job['analysis']}", content=request).raise_for_status().json()["result"]
        rows = {"fits": "coefficients", "profiles": "intervals", "comparisons": "table"}[job["analysis"]]
        for old, new in zip(before[rows], now[rows], strict=True):
            figures = [name for name in ("estimate", "se", "lower", "aic") if old.get(name) is not None]
            assert new["name"] == old["name"]
            assert [new[name] for name in figures] == pytest.approx([old[name] for name in figures], rel=1e-6), path


def test_an_assignment_goes_on_for_old_students_and_new(opened):
    client, paths = opened
    path = assignment_named(paths, "Nests")
    for student in ("student-1", "student-3"):
        data = {"csv": client.get(f"{path}/data/data", params={"student": student}).raise_for_status().text}

        def found(analysis, model, rows, name, data=data):
            result = client.post(
                f"/v1/{analysis}", json={"data": data | {"levels": {"site": ["+N", "-P"]}}, "model": model}
            )
            return next(row for row in result.json()["result"][rows] if row["name"] == name)

        counted = {"formula": "mass ~ site", "frequencies": "seen"}
        by_site = {"formula": "mass ~ site", "parameters": {"sigma": {"formula": "~ site", "link": "identity"}}}
        shape = found("profiles", "mass ~ dgamma(shape = shape, rate = r)", "intervals", "shape")
        answers = {
            "slope": f"[1] {found('fits', counted, 'coefficients', 'site-P')['estimate']}",
            "model": counted,
            "sd": found("fits", by_site, "coefficients", "sigma.site-P")["estimate"],
            "shape": [shape["lower"], shape["upper"]],
        }
        graded = client.post(f"{path}/submissions", json={"student": student, "answers": answers}).json()
        assert (graded["score"], graded["attempt"]) == (4, 2 if student == "student-1" else 1), graded


def test_a_clean_copy_of_an_old_upload_does_not_take_on_its_notes(opened):
    client, paths = opened
    old = json.loads(next(text for path, text in paths.items() if path.startswith("/v1/datasets/")))
    again, clean = (client.post("/v1/datasets", content=text).json() for text in (NESTS, NESTS.partition("\n")[2]))
    assert (again["id"], again["warnings"], clean["warnings"]) == (old["id"], old["warnings"], [])
    assert clean["id"] != old["id"]


def test_an_assignment_is_mended_and_its_students_keep_their_data(opened):
    client, paths = opened
    path = assignment_named(paths, "Nests")

    def records():
        graded = client.get(f"{path}/submissions").json()
        return [each["score"] for each in graded], client.get(f"{path}/data/data?student=student-1").text

    scores, data = records()
    questions = client.get(f"{path}/key").json()["definition"]["questions"]
    doubled = [each | {"points": 2 * each.get("points", 1)} for each in questions]
    client.patch(path, json={"questions": doubled}).raise_for_status()
    assert any(scores) and records() == ([2 * score for score in scores], data)
