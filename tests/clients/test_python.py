"""`import wilks`, in process and through a server."""

import inspect
import os
import pickle
import re
import runpy
import shutil
import signal
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import statsmodels.formula.api as smf

import wilks
from serving import ENVIRONMENT, ROOT, eventually
from support.samples import EXAMPLES, FIR, ODD, POISSON, SLOW_TO_REFIT
from support.school import homework
from wilks_schemas.analyses import ANALYSES

pytestmark = pytest.mark.filterwarnings("ignore::wilks.WilksWarning")
RNG = np.random.default_rng(0)
X, SHADE = RNG.normal(size=60), RNG.choice(["low", "high"], 60)
FATE = np.where(RNG.logistic(X) > 0, "alive", "dead")
ORDERS = {"shade": ["low", "high"], "fate": ["dead", "alive"]}


@pytest.fixture(params=["in process", "on a server"])
def anywhere(request, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("WILKS_URL", request.getfixturevalue("server").url if request.param == "on a server" else "")


def estimates(result):
    return {row.name: row.estimate for row in result.coefficients}


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_categories_keep_their_order(anywhere, library):
    plain = {"x": X, "shade": SHADE, "fate": FATE}
    frame = pd.DataFrame(plain).astype({name: pd.CategoricalDtype(order) for name, order in ORDERS.items()})
    expected = smf.logit("I(1 * (fate == 'alive')) ~ x + shade", frame).fit(disp=0).params
    if library == "polars":
        frame = pl.DataFrame(plain).cast({name: pl.Enum(order) for name, order in ORDERS.items()})
    found = estimates(wilks.fit("fate ~ x + shade", frame, family="binomial"))
    assert [found["x"], found["shadehigh"]] == pytest.approx([expected["x"], expected["shade[T.high]"]])


def test_each_kind_of_column_arrives_as_it_is(anywhere):
    frame = pd.DataFrame({"y": X, "day": pd.date_range("2024-01-01", periods=60), "code": ["NA", "007", "été"] * 20})
    frame["wet"] = pd.array([None, *(X[1:] + RNG.normal(size=59) > 0)], "boolean")
    frame["n"] = pd.array([1, None, *range(58)], "Int64") ** 2
    found = wilks.fit("y ~ as.numeric(day) + code + wet + n", frame)
    numbers = frame.dropna().assign(day=np.arange(58), wet=frame.wet[2:].astype(float), n=frame.n[2:].astype(float))
    assert found.n == 58 and found.loglik == pytest.approx(smf.ols("y ~ day + code + wet + n", numbers).fit().llf)
    assert {"codeNA", "codeété", "wetTRUE"} < estimates(found).keys()
    ends = {"lo": [1, 2, 3, 5], "hi": [2, 4, 5, np.inf]}
    assert wilks.fit('Surv(lo, hi, type = "interval2") ~ dexp(rate)', ends).n == 4
    with pytest.raises(wilks.WilksError, match="no one type"):
        wilks.fit("y ~ 1", {"y": [1, "a"]})


@pytest.mark.parametrize("name", ANALYSES)
def test_each_analysis_is_a_function_with_a_typed_result_that_displays(name):
    function, fields = getattr(wilks, ANALYSES[name].function), dict(EXAMPLES[name])
    for field in fields.keys() & ANALYSES[name].data_fields:
        given = fields[field]
        fields[field] = (
            wilks.example(given["example"])
            if "example" in given
            else given.get("columns", -RNG.exponential(size=(200, 5)))
        )
    result = function(fields.pop(ANALYSES[name].first_field), **fields)
    assert isinstance(result, ANALYSES[name].result) and "<table>" in result._repr_html_()
    assert len(result.to_pandas()) == len(result.to_polars()) > 0 and len(str(result).splitlines()) > 2
    assert set(inspect.signature(function).parameters) == set(ANALYSES[name].request.model_fields)


def test_a_result_stands_for_its_model_its_data_and_its_subset(anywhere, tmp_path):
    table = wilks.compare({"poisson": POISSON, ODD: FIR}, ROOT / "examples/fir.csv", subset="dbh > 6")
    best = wilks.fit(table)
    assert (best.name, best.n, best.aic) == (ODD, table.n, pytest.approx(table.table[0].aic))
    a, b, _ = estimates(best).values()
    assert wilks.predictions(best, at={"dbh": 10}).predictions[0].mean == pytest.approx(a * 10**b)
    assert len(wilks.marginal_means(best, of="dbh", at={"dbh": np.arange(7, 10)}).means) == 3
    assert "<img" not in table._repr_html_() and table.plot("curves")._repr_svg_().startswith("<svg")
    table.plot().save(tmp_path / "plot.png")
    best.save_report(tmp_path / "report.md")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG") and "| 212 |" in (
        tmp_path / "report.md"
    ).read_text()
    assert str(pickle.loads(pickle.dumps(best))) == str(best)  # noqa: S301
    shrunk = wilks.fit("cones ~ dbh", wilks.example("fir"), penalty={"price": 1})
    with pytest.raises(wilks.WilksError, match="not the plain fit"):
        wilks.predictions(shrunk)


def test_refusals_and_warnings_are_pythons(anywhere):
    with pytest.raises(wilks.WilksError, match=r"(?s)\^\^\^.*Write `dbh`") as caught:
        wilks.fit("cones ~ dpois(a * DBH^b)", wilks.example("fir"))
    assert caught.value.code == "likely_typo"
    with pytest.raises(wilks.WilksError, match=r"profile_intervals\(\)"):
        wilks.term_tests("cones ~ dpois(a)", wilks.example("fir"))
    with warnings.catch_warnings(record=True, action="always") as raised:
        wilks.fit(POISSON, wilks.example("fir"))
    assert [(each.message.code, each.filename) for each in raised] == [("overdispersion", __file__)]


def test_a_deleted_upload_is_sent_again_and_an_interrupt_cancels_a_job(server, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("WILKS_URL", server.url)
    wilks.fit("y ~ 1", frame := {"y": [1, 2, 7.5]})
    server.client.delete(f"/v1/datasets/{server.client.get('/v1/datasets').json()[0]['id']}").raise_for_status()
    assert estimates(wilks.fit("y ~ 1", frame))["(Intercept)"] == pytest.approx(3.5)
    script = f"import wilks; wilks.bootstrap({SLOW_TO_REFIT!r}, wilks.example('salamanders'), replicates=10_000)"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL) as session:
        job = eventually(
            lambda: (
                (job := server.client.get("/v1/jobs").json()[0])["analysis"] == "bootstraps"
                and job["progress"] > 0.005
                and job
            )
        )
        session.send_signal(signal.SIGINT)
    assert server.client.get(f"/v1/jobs/{job['id']}").json()["status"] == "cancelled"


def test_a_student_fetches_their_data_and_submits(course, monkeypatch):
    course.assign(homework(personal={"method": "resample"}))
    for name, value in {"no_proxy": "127.0.0.1", "WILKS_URL": course.school.url}.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("WILKS_KEY", course.member().headers["Authorization"].split()[1])
    (assignment,) = wilks.assignments()
    marks = wilks.submit(assignment, {"aic": wilks.fit(FIR, wilks.assignment_data(assignment)).aic})
    assert [row.status for row in marks.questions] == ["correct", "unanswered"]


def test_the_wheel_gives_the_fir_table_outside_the_checkout(tmp_path, server):
    uv = os.environ.get("UV") or shutil.which("uv")
    install = [uv, "pip", "install", "--quiet", "--no-deps", "--python", sys.executable, "--target", tmp_path, ROOT]
    subprocess.run(install, check=True)
    script = f"""import wilks; assert wilks.__file__.startswith({str(tmp_path)!r})
print(wilks.compare({{"no_wave": {FIR!r}, "poisson": {POISSON!r}}}, wilks.example("fir")))"""
    variables = ENVIRONMENT | {"PYTHONPATH": str(tmp_path), "WILKS_URL": server.url, "no_proxy": "127.0.0.1"}
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=variables, capture_output=True, text=True)
    assert "no_wave  3  -1136.02  2278.03" in done.stdout, done.stderr


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_docs_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WILKS_URL", raising=False)
    Path("docs.py").write_text("".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.S)))
    runpy.run_path("docs.py")
    assert "2278.03" in capsys.readouterr().out


def test_a_comparison_passes_on_its_rows_and_a_quasi_one_stands_for_no_model(anywhere):
    frame = pd.DataFrame({"x": X, "z": np.where(SHADE == "low", np.nan, RNG.normal(size=60)), "n": range(60)})
    ranked = wilks.compare(["n ~ x", "n ~ x + poly(z, 2)"], frame, subset="x > -1 | n > 50", inference="asymptotic")
    best = wilks.fit(ranked)
    assert (best.name, best.n, best.aic) == ("n ~ x", ranked.n, pytest.approx(ranked.table[0].aic))
    assert best.inference == "asymptotic"
    with pytest.raises(wilks.WilksError, match="quasipoisson"):
        wilks.fit(wilks.compare(["n ~ x", "n ~ 1"], frame, family="poisson", criterion="qaic"))


def test_blanks_zones_and_objects_are_read_alike_everywhere(anywhere):
    times = pd.date_range("2024-01-01", periods=60, freq="h", tz="America/New_York")
    frame = pd.DataFrame({"y": X, "t": times, "day": times.date, "span": times - times[0]})
    frame = frame.assign(g=["a", "a ", "", "b"] * 15, count=pd.Series(range(60), dtype=object))
    assert wilks.fit("y ~ span", frame, subset="t >= '2024-01-02'").n == (frame.t >= "2024-01-02").sum()
    assert wilks.fit("y ~ count", frame, subset="day == '2024-01-01'").n == 24
    assert (lambda found: (found.n, found.k))(wilks.fit("y ~ g", frame)) == (45, 3)
