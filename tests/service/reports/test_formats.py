"""A job as text, CSV, Markdown and HTML."""

import csv
import html
import io
import json
import re

import pytest
from markdown_it import MarkdownIt

from serving import bootstrap
from support.samples import EXAMPLES, FIR, ODD, POISSON, odd_comparison
from wilks_schemas.analyses import ANALYSES
from wilks_service.reports.plots.catalogue import PLOTS
from wilks_service.reports.text.layouts import LAYOUTS


@pytest.fixture
def read(server):
    def get(job, form, **query):
        reply = server.client.get(f"/v1/jobs/{job['id']}", params={"format": form, **query})
        assert reply.status_code == 200, reply.text
        return reply.text

    return get


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_every_analysis_has_a_layout_and_plots():
    assert LAYOUTS.keys() == PLOTS.keys() == ANALYSES.keys()


@pytest.mark.parametrize(
    ("accept", "query", "media_type"),
    [
        ("*/*", "", "application/json"),
        ("image/gif", "", "application/json"),
        ("application/json, text/plain, */*", "", "application/json"),
        ("text/*", "", "text/plain"),
        ("text/csv;q=0", "", "application/json"),
        ("text/csv;q=0.4, text/markdown;q=0.5", "", "text/markdown"),
        ("text/html,application/xhtml+xml,*/*;q=0.8", "", "text/html"),
        ("text/html", "?format=CSV", "text/csv"),
        ("*/*", "?format=md", "text/markdown"),
    ],
)
def test_accept_or_format_picks_the_type(server, accept, query, media_type):
    posted = server.client.post(f"/v1/dags{query}", json=EXAMPLES["dags"], headers={"Accept": accept})
    again = server.client.get(posted.headers["Location"] + query, headers={"Accept": accept})
    assert [reply.headers["Content-Type"].split(";")[0] for reply in (posted, again)] == [media_type] * 2


def test_an_unknown_format_or_table_is_refused_with_the_choices(server, finish):
    path = f"/v1/jobs/{finish('fits', **EXAMPLES['fits'])['id']}"
    assert server.client.get(f"{path}?format=htm").json()["choices"] == ["html"]
    assert server.client.get(f"{path}?format=csv&table=coefficient").json()["choices"][0] == "coefficients"
    assert server.client.post("/v1/fits?format=pdf", json=EXAMPLES["fits"]).status_code == 422


def test_csv_is_one_table_with_every_digit(finish, read):
    job = finish("comparisons", **EXAMPLES["comparisons"])
    result = job["result"]
    assert [float(row["aic"]) for row in rows(read(job, "csv"))] == [row["aic"] for row in result["table"]]
    assert [row["name"] for row in rows(read(job, "csv", table="tests"))] == [row["name"] for row in result["tests"]]
    assert rows(read(job, "csv", table="summary"))[0]["best"] == "negative_binomial"
    assert [row["at.dbh"] for row in rows(read(finish("predictions", **EXAMPLES["predictions"]), "csv"))] == [
        "5.0",
        "10.0",
        "15.0",
    ]


def test_the_report_stands_alone_and_repeats_its_result(server, finish):
    job = finish("diagnostics", data={"example": "fir"}, model=POISSON, replicates=199)
    reply = server.client.get(f"/v1/jobs/{job['id']}", headers={"Accept": "text/html"})
    assert reply.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert reply.text.count("<svg") == len(job["plots"]) == 2
    assert not re.search(r'<script|\b(src|href)="(?!data:)', reply.text)
    assert all(text in reply.text for text in (POISSON, "overdispersion", "NumPy"))
    request = json.loads(html.unescape(re.search("<pre>(.*?)</pre>", reply.text, re.DOTALL)[1]))
    assert finish("diagnostics", **request)["result"] == job["result"]


def test_the_sentences_do_not_overclaim(finish, read):
    by_wave = {"name": "by wave", "formula": FIR, "parameters": {"a": {"formula": "~ wave"}}}
    compared = read(finish("comparisons", data={"example": "fir"}, models=[FIR, by_wave]), "markdown")
    assert "do not single out one model" in compared and "not the chance that the model is true" in compared
    assert "does not show that there is no effect" in compared and "gains more than chance" not in compared
    clear = read(finish("comparisons", **EXAMPLES["comparisons"]), "markdown")
    assert "4049.63 units behind" in clear and "is not rejected" not in clear
    assert "may still have an effect" in read(finish("regularizations", **EXAMPLES["regularizations"]), "markdown")


def test_users_text_stays_text(finish, read):
    job = finish("comparisons", **odd_comparison())
    assert rows(read(job, "csv"))[0]["name"] == f"'{ODD}"
    assert "\x07" not in read(job, "text")
    for page in (read(job, "html"), MarkdownIt("commonmark").enable("table").render(read(job, "markdown"))):
        assert "<img" not in page and "<em>" not in page and "<a " not in page
        assert ODD in [html.unescape(cell) for cell in re.findall("<td[^>]*>([^<]*)</td>", page)]


def test_a_job_with_no_result_answers_every_format(server, read):
    refused = server.client.post("/v1/fits", json={"data": {"example": "fir"}, "model": "cones ~ `<b>`"})
    failed = server.client.get(refused.headers["Location"]).json()
    assert failed["plots"] == {} and rows(read(failed, "csv"))[0]["code"] == "unknown_column"
    assert "&lt;b&gt;" in read(failed, "html") and "`<b>`" in read(failed, "markdown")
    cancelled = server.client.delete(server.start("comparisons", bootstrap())).json()
    assert all("cancelled" in read(cancelled, form) for form in ("text", "csv", "markdown", "html"))


def test_a_report_calls_a_model_best_only_among_the_eligible(finish, read):
    causal = {"dag": "big_trees -> creepers -> insects <- big_trees", "exposure": "big_trees", "outcome": "creepers"}
    models = ["creepers ~ big_trees", "creepers ~ poly(big_trees, 2)", "creepers ~ big_trees + insects"]
    for analysis in ("comparisons", "cross-validations"):
        text = read(finish(analysis, data={"example": "stations"}, models=models, causal=causal), "markdown")
        assert "Of the models that the diagram allows, `" in text and f"rules out `{models[2]}`" in text


def test_a_fit_names_its_success_and_reference_levels(finish, read):
    data = {"columns": {"state": ["alive", "dead", "dead"] * 4, "site": ["bog", "fen"] * 6}}
    text = read(finish("fits", data=data, model={"formula": "state ~ site", "family": "binomial"}), "text")
    assert re.search(r"success +dead\nsite +reference +bog", text)


def test_a_formula_with_backquotes_is_one_piece_of_code(finish, read):
    data, best = {"columns": {"y": [1, 3, 2, 6, 7], "water temp": [1, 2, 3, 4, 5]}}, "y ~ `water temp`"
    job = finish("comparisons", data=data, models=["y ~ 1", best])
    for page in (read(job, "html", plots="false"), MarkdownIt().render(read(job, "markdown"))):
        assert f"<code>{best}</code> has the lowest" in page


def test_a_report_names_the_file_that_was_uploaded(server, finish, read):
    dataset = server.client.post("/v1/datasets?name=plots.csv", content="y,x\n1,1\n6,2\n4,3\n9,4\n").json()["id"]
    job = finish("comparisons", data=dataset, models=["y ~ 1", "y ~ x"])
    assert f"plots.csv (id {dataset})" in read(job, "markdown")
    server.client.delete(f"/v1/datasets/{dataset}")
    assert f"A deleted dataset (id {dataset})" in read(job, "markdown")
