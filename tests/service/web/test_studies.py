"""The tutorial's studies, typed into the page with no JSON. The figures are the tutorial's."""

import json
import math

import pytest
from playwright.sync_api import expect

from serving import ROOT
from support.samples import FIR, POISSON
from wilks_schemas.analyses import ANALYSES

STUDIES = json.loads((ROOT / "service/wilks_service/web/static/studies.json").read_text())


def test_horse_kicks_and_tadpoles(bench):
    bench.pick("horse")
    bench.write("deaths ~ dpois(lambda)")
    bench.run("Profile intervals")
    assert bench.row("lambda")[:3] == ["0.7", "0.60652", "0.80262"]
    bench.pick("reedfrog")
    bench.write("Killed ~ dbinom(size = Initial, prob = a / (1 + a * h * Initial))")
    bench.run("Profile intervals", {"Derived quantities": "max_kill = 1/h"})
    assert bench.row("max_kill")[:3] == ["60.229", "37.901", "143.1"]


def test_firs_and_one_click_from_their_best_model(bench, page):
    bench.upload((ROOT / "examples/fir.csv").read_text())
    bench.write(poisson=POISSON, negbin=FIR, waves=f"{FIR}\nb ~ wave")
    bench.run("Compare models")
    assert [bench.row(name)[2] for name in ("negbin", "waves", "poisson")] == ["2278.03", "2279.52", "6327.66"]
    expect(page.locator("[data-plot=fit] svg")).to_be_visible()
    for step, row, value in [("Check", "zeros", "7.6196"), ("Profile", "b", "2.3198")]:
        bench.run(button=step)
        assert bench.row(row)[0] == value
        page.go_back()
    bench.run(button="Predict")
    bench.run("Predictions", {"New data": "dbh = c(5, 10)"})
    assert float(bench.row("dbh = 10")[0]) == pytest.approx(0.30359 * 10**2.3198, rel=1e-3)
    expect(page.locator(".model textarea")).to_have_count(3)


def test_gobies(bench):
    time = 'Surv(last_seen, gone_by, type = "interval2") ~ dweibull(shape, scale)'
    bench.pick("gobies")
    bench.write(f"{time}\nshape <- 1", f"{time}\nshape > 0", f"{time}\nlog(scale) ~ density")
    bench.run("Compare models")
    assert bench.row("log(scale) ~ density")[:3] == ["3", "-449.08", "904.15"]


def test_salamanders_in_a_mixed_model_and_on_to_the_paper(bench):
    bench.pick("salamanders")
    bench.write("pooled <- glm.nb(count ~ spp + mined)", "sites <- glmer.nb(count ~ spp + mined + (1 | site))")
    bench.run("Compare models")
    assert bench.row("pooled vs sites") == ["23.00", "1", "8.12e-07", "boundary"]
    bench.choose(
        "Profile intervals", {"Coefficients": "sd_(Intercept)|site", "Derived quantities": "ratio = exp(minedyes)"}
    )
    bench.box("Use only model 2").check()
    bench.run()
    assert bench.row("ratio")[:3] == ["0.10395", "0.05534", "0.17931"]
    bench.box("Model 2").fill("glmer.nb(count ~ spp * mined + (1 | site))")
    bench.run("Tests of terms")
    assert bench.row("spp:mined")[:3] == ["6", "21.043", "0.00180"]
    bench.run("Marginal means", {"Means of": "mined", "Within each level of": "spp"})
    assert bench.row("no - yes | gp", "atio") == ["64.289", "13.569", "304.59"]


def test_creepers_and_two_penalties_on_the_same_folds(bench, server):
    bench.pick("creepers")
    bench.write("glm(creepers ~ ., poisson)", "creepers ~ 1")
    bench.choose("All subsets", {"Rows to show": "3"})
    bench.box("Use only model 1").check()
    bench.run()
    assert bench.row("big_trees + snags + road_dist")[2] == "140.25"
    bench.run("Lasso and ridge", {"Seed": "1"})
    assert bench.row("north")[:2] == ["0.096017", "0"]
    jobs = [
        bench.run("Lasso and ridge", {"Seed": ""}),
        bench.run(button="Ridge"),
        bench.run(button="Both, side by side"),
    ]
    lasso, ridge, both = (server.client.get(f"/v1/jobs/{job}").json()["result"]["alphas"] for job in jobs)
    assert [each["cv_mean"] for each in both] == pytest.approx([lasso[0]["cv_mean"], ridge[0]["cv_mean"]])
    expect(bench.box("Model 2")).to_have_value("creepers ~ 1")


def test_the_collider_stays_out_whatever_was_chosen_in_between(bench, page):
    bench.pick("stations")
    bench.write(trees="glm(creepers ~ big_trees, poisson)", both="glm(creepers ~ big_trees + insects, poisson)")
    page.get_by_text("Causal question").click()
    bench.box("What causes what").fill("big_trees -> creepers\nbig_trees -> insects <- creepers")
    expect(page.get_by_alt_text("The diagram")).to_be_visible()
    bench.box("Exposure").fill("big_trees")
    bench.box("Outcome").fill("creepers")
    bench.run("What to adjust for")
    bench.run("Profile intervals")
    bench.run("Compare models")
    assert [bench.row(name)[2:5] for name in ("trees", "both")] == [["220.35", "0.00", "1.000"], ["192.45", "NA", "NA"]]


def test_two_priors_on_a_normal_mean_have_the_conjugate_evidence(bench, page):
    page.get_by_text("Type or paste data").click()
    bench.box("Typed data").fill("y = c(0.5, 1.5)")
    bench.write(tight="y ~ dnorm(m, 1)\nm ~ normal(0, 0.1)", wide="y ~ dnorm(m, 1)\nm ~ normal(0, 2)")
    job = bench.run("Compare posteriors", {"Bayes factors": True, "Seed": "1"})
    table = page.request.get(f"{bench.url}/v1/jobs/{job}").json()["result"]["table"]
    for row in table:
        spread = 1 + 2 * {"tight": 0.1, "wide": 2}[row["name"]] ** 2
        exact = -math.log(2 * math.pi) - math.log(spread) / 2 - 0.25 - 1 / spread
        assert row["log_marginal"] == pytest.approx(exact, abs=0.02) and bench.row(row["name"])


def test_each_study_of_the_first_screen_opens_as_its_own_request(bench, page):
    for study in STUDIES:
        page.get_by_role("link", name="Workbench").click()
        with page.expect_request(f"**/v1/{study['analysis']}") as sent:
            page.locator(".study", has=page.get_by_text(study["title"], exact=True)).click()
        request = ANALYSES[study["analysis"]].request
        assert request.model_validate(sent.value.post_data_json) == request.model_validate(study["request"])
        bench.await_result()
        expect(page.locator("#stale")).to_be_hidden()


def test_the_example_of_each_analysis_runs_with_no_brace_in_any_box(bench, page):
    for name in ANALYSES:
        page.locator("#analysis").select_option(name)
        bench.press("Show an example")
        bench.run()
        typed = page.locator("#workspace :is(textarea, input)").evaluate_all("all => all.map((box) => box.value)")
        assert "{" not in "".join(typed) and "/v1/" not in page.locator("#outcome").inner_text()
