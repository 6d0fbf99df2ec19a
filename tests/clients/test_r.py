"""The R package, installed outside the checkout, against a real server."""

import re
import runpy
import shutil
import signal
import subprocess

import pytest

from running_r import in_r, r_environment
from serving import ROOT, eventually
from support.samples import SLOW_TO_REFIT
from support.school import homework, question

PACKAGE = ROOT / "clients/r"


@pytest.fixture(scope="module")
def checked(tmp_path_factory, server):
    """The folder of `R CMD check`, which installs the package there and runs its examples and its own tests."""
    folder = tmp_path_factory.mktemp("r")
    shutil.copytree(PACKAGE, folder / "wilks")
    variables = r_environment(WILKS_URL=server.url, no_proxy="127.0.0.1", _R_CHECK_SYSTEM_CLOCK_="false")
    # With no repository to read, the check looks for no other package's dependencies on this one.
    (folder / "profile.R").write_text(f'options(repos = c(CRAN = "{folder.as_uri()}"))')
    (folder / "src/contrib").mkdir(parents=True)
    (folder / "src/contrib/PACKAGES").touch()
    script = "R CMD build wilks && R CMD check --no-manual wilks_*.tar.gz"
    variables["R_PROFILE_USER"] = str(folder / "profile.R")
    subprocess.run(["bash", "-c", script], cwd=folder, env=variables, capture_output=True)
    return folder / "wilks.Rcheck"


def test_it_passes_r_cmd_check_with_its_own_tests(checked):
    log = (checked / "00check.log").read_text()
    assert log.endswith("Status: OK\n"), log
    assert "wilks_no_server" in (checked / "tests/against_r.Rout").read_text(), "The tests stopped early."


def test_its_functions_follow_the_table_of_analyses():
    written = runpy.run_path(ROOT / "clients/generate_r.py")["sources"]()
    stale = [path for path, text in written.items() if (PACKAGE / path).read_text() != text]
    assert not stale, "Run `uv run clients/generate_r.py`."


def test_a_long_job_shows_progress_and_an_interrupt_cancels_it(checked, server):
    script = f"""options(wilks.progress = TRUE)
      wilks::bootstrap({SLOW_TO_REFIT!r}, wilks::example_data("salamanders"), replicates = 1e4)"""
    variables = r_environment(WILKS_URL=server.url, R_LIBS=str(checked), no_proxy="127.0.0.1")
    with subprocess.Popen(["Rscript", "-e", script], env=variables, stderr=subprocess.PIPE) as session:
        assert b"|" in session.stderr.read(10)
        session.send_signal(signal.SIGINT)
        session.wait(60)
    eventually(lambda: server.client.get("/v1/jobs").json()[0]["status"] == "cancelled")


def test_a_student_fetches_their_data_and_submits(checked, course, tmp_path):
    glm = {"model": "glm.nb(cones ~ log(dbh) + relevel(factor(wave), 'w'))"}
    asked = [
        question("model", "model"),
        question("aic", "aic"),
        question("size", "intervals[k]", "profiles"),
        question("estimates", "coefficients[*].estimate"),
        question("table", "coefficients", columns=["estimate", "se"]),
        question("slope", "coefficients[log(dbh)].estimate", request=glm),
    ]
    course.assign(homework(questions=asked, attempts=2, personal={"method": "resample"}))
    (tmp_path / "student.R").write_text("""library(wilks)
      homework <- assignment(assignments()$id)
      m <- fit(cones ~ dnbinom(mu = a * dbh^b, size = k), d <- assignment_data(homework))
      marks <- submit(homework, model = m, aic = AIC(m), size = confint(m, "k"), estimates = coef(m),
        table = m$coefficients, slope = coef(MASS::glm.nb(cones ~ log(dbh) + wave, d))["log(dbh)"])
      cat(jsonlite::toJSON(list(capture.output(homework), capture.output(marks), levels(d$wave))))""")
    key = course.member().headers["Authorization"].split()[1]
    variables = {"WILKS_URL": course.school.url, "WILKS_KEY": key, "R_LIBS": str(checked), "no_proxy": "127.0.0.1"}
    shown, marks, levels = in_r(tmp_path / "student.R", **variables)
    assert "size (interval; points: 1)" in shown and levels == ["w", "n"]
    assert marks[:2] == ["Attempt 1: 6 of 6", "Attempts left: 1"], "\n".join(marks)


@pytest.mark.parametrize("page", ["README.md", "docs/r.md"])
def test_the_docs_run(checked, server, tmp_path, page):
    (tmp_path / "docs.R").write_text("".join(re.findall(r"```r\n(library.*?)```", (ROOT / page).read_text(), re.S)))
    variables = r_environment(WILKS_URL=server.url, R_LIBS=str(checked), no_proxy="127.0.0.1")
    done = subprocess.run(["Rscript", "docs.R"], cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert done.returncode == 0 and "2278.03" in done.stdout, done.stderr
