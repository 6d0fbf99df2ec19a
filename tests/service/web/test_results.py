"""What the page shows of a result, and what can be taken from it."""

import csv
import subprocess
import sys

import numpy as np
import pytest
from playwright.sync_api import expect

from running_r import r_environment
from serving import ENVIRONMENT, ROOT, eventually
from support.samples import FIR, ODD, POISSON
from support.workbench import CUT_OFF


def test_tables_and_plots_are_saved_and_a_phone_shows_every_number(bench, page):
    bench.pick("fir")
    bench.write(FIR, POISSON)
    bench.run("Compare models")
    best, _ = csv.DictReader(bench.saved("Save Models by AIC (n = 242) as CSV").decode("utf-8-sig").splitlines())
    assert float(best["aic"]) == pytest.approx(2278.03, abs=0.005) and len(best["aic"]) > 10
    assert bench.saved("Save the plot fit as PNG").startswith(b"\x89PNG")
    assert bench.saved("Save the plot curves as SVG").startswith(b"<svg")
    page.set_viewport_size({"width": 360, "height": 700})
    eventually(lambda: page.evaluate(CUT_OFF) == [])
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize(
    ("analysis", "key", "name"), [("regularizations", "End", "big_trees"), ("posteriors", "Home", "b")]
)
def test_a_slider_shrinks_the_estimates(bench, page, analysis, key, name):
    page.locator("#analysis").select_option(analysis)
    bench.press("Show an example")
    bench.run()
    estimate = page.locator(".slider tr", has=page.get_by_role("rowheader", name=name, exact=True)).locator("td").first
    before = estimate.inner_text()
    page.get_by_role("slider").press(key)
    expect(estimate).not_to_have_text(before)
    assert abs(float(estimate.inner_text())) < float(before) / 2


def test_the_slider_shows_every_coefficient_that_is_not_zero(bench, page, server):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(150, 60))
    rows = np.column_stack([x, x[:, 20:].sum(axis=1) + rng.normal(size=150)])
    bench.upload(
        "\n".join([",".join([*(f"x{n}" for n in range(60)), "y"]), *(",".join(map(str, row)) for row in rows)])
    )
    bench.write("y ~ .")
    result = server.client.get(f"/v1/jobs/{bench.run('Lasso and ridge')}").json()["result"]
    kept = [row["name"] for row in result["coefficients"][1:] if row["at_min"]]
    assert len(kept) >= 40 and page.locator(".slider tbody th").all_inner_texts() == kept


def test_the_code_repeats_the_analysis_in_each_language(bench, page, tmp_path):
    bench.upload("deaths\n0\n1\n3\n")
    bench.write(**{ODD: "deaths ~ dpois(lambda)", "known": "deaths ~ dpois(lambda)\nlambda <- 9"})
    bench.run("Compare models", {"Criterion": "bic"})
    variables = r_environment(R_LIBS=str(tmp_path)) | {"no_proxy": "127.0.0.1"}
    subprocess.run(["R", "CMD", "INSTALL", "--no-docs", ROOT / "clients/r"], env=variables, check=True)
    for language, *command in [("curl", "bash"), ("python", sys.executable), ("r", "Rscript")]:
        page.get_by_label("Language").select_option(language)
        (tmp_path / "code").write_text(page.locator("#snippet").text_content())
        done = subprocess.run(
            [*command, tmp_path / "code"], env=ENVIRONMENT | variables, capture_output=True, text=True
        )
        assert [ODD, *bench.row(ODD)[:3]] == [ODD, *done.stdout.partition(f"\n{ODD} ")[2].split()[:3]], done.stderr
    bench.press("Copy")
    expect(page.locator("#copied")).to_have_text("Copied.")


def test_the_reference_runs_a_request_with_nothing_from_another_host(bench, page):
    page.goto(f"{bench.url}/docs")
    page.locator(".opblock-summary", has_text="/v1/fits").click()
    bench.press("Execute")
    expect(page.locator(".live-responses-table")).to_contain_text('"converged": true')
