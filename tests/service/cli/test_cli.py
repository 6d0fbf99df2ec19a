"""The `wilks` command: `run`, `compare`, and the ways in which `serve` declines to start."""

import csv
import json
import subprocess

import pytest
from typer.testing import CliRunner

from serving import ENVIRONMENT, ROOT, WILKS
from wilks_service.cli.main import app


@pytest.fixture
def wilks(tmp_path):
    def call(*arguments, **variables):
        return CliRunner().invoke(
            app, list(map(str, arguments)), env={"WILKS_HOME": str(tmp_path / "home")} | variables
        )

    return call


@pytest.fixture
def request_file(tmp_path):
    def write(**fields):
        (tmp_path / "request.json").write_text(json.dumps(fields))
        return tmp_path / "request.json"

    return write


def mean(outcome):
    assert outcome.exit_code == 0, outcome.output
    return json.loads(outcome.stdout)["coefficients"][0]["estimate"]


def test_run_prints_the_fir_table():
    command = [WILKS, "run", ROOT / "examples/fir.json"]
    printed = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, check=True)
    for name, aic in [("no_wave", "2278.03"), ("full", "2282.02"), ("poisson", "6327.66")]:
        assert any(line.startswith(name) and aic in line for line in printed.stdout.splitlines())
    assert not printed.stderr


def test_run_finds_data_beside_the_request_or_in_an_option(wilks, request_file, tmp_path):
    (tmp_path / "beside.csv").write_text("y\n1\n2\n6\n")
    (tmp_path / "other.csv").write_text("y\n1\n2\n9\n")
    request = request_file(data="beside.csv", model="y ~ 1")
    assert mean(wilks("run", request, "--json")) == pytest.approx(3)
    assert mean(wilks("run", request, "--json", "--data", tmp_path / "other.csv")) == pytest.approx(4)
    assert not (tmp_path / "home").exists()


def test_run_reads_a_stored_dataset(wilks, request_file, server):
    dataset = server.client.post("/v1/datasets", content="y\n1\n2\n12\n").json()
    request = request_file(data=dataset["id"], model="y ~ 1")
    assert mean(wilks("run", request, "--json", WILKS_HOME=str(server.home))) == pytest.approx(5)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"data": "absent.csv", "model": "y ~ 1"}, "no file"),
        ({"data": {"example": "fir"}, "model": "cones ~ * dbh"}, "^"),
        ({"data": {"example": "fir"}, "modle": "cones ~ dbh"}, "`model`"),
        ({"data": {"csv": "y\n1\nlost\n3\n"}, "model": "y ~ 1"}, "row 2"),
    ],
)
def test_run_explains_a_refusal_and_fails(wilks, request_file, fields, cause):
    outcome = wilks("run", request_file(**fields))
    assert (outcome.exit_code, outcome.stdout) == (1, "")
    assert cause in outcome.stderr


def test_run_refuses_a_file_that_is_not_a_request(wilks):
    assert "is not JSON" in wilks("run", ROOT / "LICENSE").stderr
    assert "`fits`" in wilks("run", ROOT / "examples/fir.json", "--analysis", "fit").stderr


def test_serve_explains_why_it_cannot_start(wilks, server):
    assert "another `--port`" in wilks("serve", "--port", server.client.base_url.port).stderr
    assert "Another `wilks serve`" in wilks("serve", "--port", 0, WILKS_HOME=str(server.home)).stderr
    assert "WILKS_PUBLIC_URL" in wilks("serve", "--port", 0, WILKS_PUBLIC_URL="https://wilks.example/a").stderr
    assert "WILKS_WORKERS" in wilks("serve", "--port", 0, WILKS_WORKERS="0").stderr


def test_compare_ranks_formulas_and_writes_the_report(wilks, tmp_path):
    models = ["power = cones ~ dnbinom(mu = a * dbh^b, size = k)", "cones ~ log(dbh)"]
    fir, report = ROOT / "examples/fir.csv", tmp_path / "report.html"
    outcome = wilks("compare", fir, *models, "--family", "poisson", "--format", "csv", "--report", report)
    table = {row["name"]: float(row["aic"]) for row in csv.DictReader(outcome.stdout.splitlines())}
    assert table == pytest.approx({"power": 2278.03, "cones ~ log(dbh)": 6327.66}, abs=0.01)
    assert all(
        f'data-plot="{name}">\n<div role="img"' in report.read_text() for name in ("criteria", "fit", "residuals")
    )
    assert "^" in wilks("compare", fir, "cones ~ * dbh").stderr


def test_a_report_needs_a_known_suffix_and_spares_the_data(wilks, request_file, tmp_path):
    (data := tmp_path / "data.csv").write_text("y\n1\n2\n6\n")
    request = request_file(data="data.csv", model="y ~ 1")
    for target in (tmp_path / "report.pdf", tmp_path / "absent/report.md", data, request):
        assert wilks("run", request, "--report", target).exit_code == 2
    assert data.read_text() == "y\n1\n2\n6\n"
    assert wilks("run", request, "--report", tmp_path / "report.md").exit_code == 0
    assert "| (Intercept) | 3 |" in (tmp_path / "report.md").read_text()


def test_run_shows_progress_only_on_a_terminal(wilks, request_file, monkeypatch):
    monkeypatch.setattr("wilks_service.cli.progress._QUIET_SECONDS", 0)
    request = request_file(data={"example": "horse"}, model="deaths ~ dpois(lambda)", replicates=99, seed=1)
    watched, piped = (wilks("run", request, TTY_COMPATIBLE=flag, TERM="xterm") for flag in "10")
    assert "100%" in watched.stderr and piped.stderr == ""
    assert watched.stdout == piped.stdout and "bootstrap intervals" in piped.stdout
