"""Typing into the page, and that nothing typed is lost."""

import re

import pytest
from playwright.sync_api import Error, expect

from support.samples import FIR, POISSON, SLOW_TO_REFIT


def test_names_are_completed_and_examples_inserted(bench, page):
    bench.pick("fir")
    for start in ("co", " ~ dpo", "a * db"):
        bench.box("Model 1").press_sequentially(start)
        page.keyboard.press("Tab")
    page.keyboard.type("^b")
    expect(bench.box("Model 1")).to_have_value(POISSON)
    bench.press("Insert an example")
    bench.press("A parameter by group")
    expect(page.locator(".model .reading")).to_contain_text("Poisson")
    bench.press("Insert an example")
    bench.press("Power curve")
    expect(bench.box("Model 1")).to_have_value(f"{POISSON}\nlog(a) ~ wave")
    expect(bench.box("Model 2")).to_have_value(FIR)


def test_an_error_is_marked_as_it_is_typed_and_selected_when_it_is_run(bench, page):
    bench.upload("cones,dbh,🌲\n1,2,3\n4,5,7\n9,6,1\n")
    bench.write("cones ~ (dbh", "", "cones ~ `🌲` + dhb")
    expect(page.locator(".model .faulty").first).to_be_visible()
    bench.box("Model 1").fill("cones ~ dbh")
    bench.choose("Compare models")
    bench.press("Run")
    expect(page.locator(".model").nth(2).get_by_role("alert")).to_contain_text("dbh")
    expect(page.locator(".model mark")).to_have_text("dhb")
    assert page.locator(":focus").evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)") == "dhb"


def test_values_are_read_as_r_reads_them(page):
    cases = {
        "0, 1": [0, 1],
        "c(0, 1)": [0, 1],
        "1:4": [1, 2, 3, 4],
        "-1:1, 5L": [-1, 0, 1, 5],
        "3:1": [3, 2, 1],
        "TRUE": [True],
        "seq(0, 0.3, by = 0.1)": [0, 0.1, 0.2, 0.3],
        "seq(1, 2, length.out = 3)": [1, 1.5, 2],
        "10^(-1:1)": [0.1, 1, 10],
        "-2^2, 1/4, 2^-1, 2^3^0": [-4, 0.25, 0.5, 2],
        "0:2/4": [0, 0.25, 0.5],
        "1:2 * 2 - 1e-1": [1.9, 3.9],
        "(1:2) / c(2, 8), 5 - 1 - 1, 8 / 2 / 2": [0.5, 0.25, 3, 2],
        "10^(-2:0/2 * 2)": [0.01, 0.1, 1],
        "2024-03-01, semi-dry, sp. 1": ["2024-03-01", "semi-dry", "sp. 1"],
        "rep(c('a', \"b, c\"), each = 2)": ["a", "a", "b, c", "b, c"],
        'NA, "1", wet': [None, "1", "wet"],
    }
    script = "async ([name, texts]) => texts.map((await import('/static/rvalues.js'))[name])"
    assert page.evaluate(script, ["values", list(cases)]) == list(cases.values())
    written = page.evaluate(script, ["written", list(cases.values())])
    assert page.evaluate(script, ["values", written]) == list(cases.values())
    for text in ("log(1:6)", "gl(2, 3)", "c(1, 2) # dose", "1,,3", "1:2 + 1:3", "x * 2", "1/0", "(1, 2"):
        with pytest.raises(Error, match=r"cannot be|no value|is not a"):
            page.evaluate(script, ["values", [text]])
    tables = ["x = 1:2, g = a", "data.frame(x = c(1, 2), g = 'a')", "x <- 1, 2\ng <- a"]
    assert page.evaluate(script, ["columns", tables]) == [{"x": [1, 2], "g": ["a", "a"]}] * 3
    crossed = page.evaluate(script, ["columns", ["expand.grid(x = 1:2, g = c(a, b))"]])
    assert crossed == [{"x": [1, 2, 1, 2], "g": ["a", "a", "b", "b"]}]


def test_messages_stand_at_the_control_and_name_no_route(bench, page):
    assert bench.refusal() == "Choose some data first."
    bench.pick("fir")
    bench.write("cones ~ dpois(a)")
    for typed, words in [("0,95", "one number"), ("1:1e9", "100,000 values"), ("95", "less than or equal to")]:
        bench.choose("Profile intervals", {"Confidence level": typed})
        assert words in (said := bench.refusal()) and "openapi" not in said
        expect(bench.box("Confidence level")).to_be_focused()
    bench.choose("Tests of terms")
    bench.press("Run")
    expect(page.locator("#problem")).to_contain_text("“Profile intervals”")
    bench.upload("day,y\n1/2/2024,1\n3/4/2024,2\n")
    expect(page.locator("#workspace")).to_contain_text("“Order of dates: ")


def test_how_one_file_was_read_does_not_carry_over_to_the_next(bench, page):
    page.get_by_text("How to read the file").click()
    bench.box("Decimal mark").select_option("comma")
    bench.box("Codes for missing values").fill("NA, -999")
    bench.upload("x;day\n1,250;31.1.2024\n2,500;1.2.2024\n-999;NA\n")
    expect(page.locator("#columns tbody tr")).to_contain_text(["1.25 to 2.5", "2024-01-31 to 2024-02-01"])
    bench.upload("x,y\n1.234,1\n3.100,2\n")
    expect(page.locator("#columns tbody tr").first).to_contain_text("1.234 to 3.1")


@pytest.mark.parametrize("way", ["pasted", "dropped"])
def test_new_data_can_be_a_table(bench, page, way):
    bench.upload("x,y\n1,3\n2,5\n3,7.5\n4,8.5\n")
    bench.write("y ~ x")
    bench.choose("Predictions", {"New data": "x\n2.5\n" if way == "pasted" else ""})
    if way == "dropped":
        file = "() => { const own = new DataTransfer(); own.items.add(new File(['x\\n2.5'], 'new.csv')); return own }"
        bench.box("New data").dispatch_event("drop", {"dataTransfer": page.evaluate_handle(file)})
        expect(page.locator("#options")).to_contain_text("Using new.csv")
    bench.run()
    assert bench.row("x = 2.5")[0] == "6"


def test_reload_back_and_undo_keep_the_work_and_a_result_has_an_address(bench, page, browser):
    bench.upload("x,y\n1,3\n2,5\n3,7.5\n4,8.5\n")
    bench.write(line="y ~ x", flat="y ~ 1")
    bench.run("Compare models", {"Criterion": "bic"})
    address, ranked = page.url, bench.row("line")
    bench.box("Model 2").fill("y ~ log(x)")
    expect(page.locator("#stale")).to_be_visible()
    page.reload()
    expect(bench.box("Model 2")).to_have_value("y ~ log(x)")
    expect(page.locator("#stale")).to_be_visible()
    bench.press("Show an example")
    expect(page.locator("#status")).to_contain_text("Undo brings it back")
    page.reload()
    bench.press("Undo")
    expect(bench.box("Model 2")).to_have_value("y ~ log(x)")
    expect(bench.box("Criterion")).to_have_value("bic")
    bench.run()
    expect(page.locator("#stale")).to_be_hidden()
    page.go_back()
    bench.press("Put its settings in the workspace")
    expect(bench.box("Model 2")).to_have_value("y ~ 1")
    expect(page.locator("#stale")).to_be_hidden()
    page.get_by_role("link", name="Earlier results").click()
    page.locator("#jobs a").nth(1).click()
    bench.await_result()
    assert (page.url, bench.row("line")) == (address, ranked)
    with browser.new_context() as elsewhere:
        (fresh := elsewhere.new_page()).goto(address)
        expect(fresh.locator("#outcome")).to_contain_text(ranked[2])
        expect(fresh.get_by_label("Model 1", exact=True)).to_have_value("y ~ x")


def test_a_job_outlives_a_reload_and_a_cut_in_the_network_and_can_then_be_cancelled(bench, page, context, server):
    bench.pick("salamanders")
    bench.write(SLOW_TO_REFIT)
    bench.choose("Bootstrap intervals", {"Replicates": "10000"})
    job = bench.start()
    page.reload()
    expect(page.get_by_role("progressbar")).to_have_attribute("value", re.compile(r"0\.\d"))
    context.set_offline(True)
    expect(page.locator("#connection")).to_contain_text("Your work is kept")
    context.set_offline(False)
    expect(page.locator("#connection")).to_be_hidden()
    bench.press("Cancel")
    expect(page.locator("#outcome h1")).to_have_text("Cancelled")
    assert server.client.get(f"/v1/jobs/{job}").json()["status"] == "cancelled"


def test_what_is_run_is_what_the_form_shows_after_a_reload(bench, page):
    page.get_by_text("Type or paste data").click()
    bench.box("Typed data").fill("y = 1:3")
    bench.write("y ~ 1")
    bench.run()
    bench.box("Typed data").fill("y = 1, 2, 30")
    expect(page.locator("#stale")).to_be_visible()
    page.reload()
    bench.run()
    assert bench.row("(Intercept)")[0] == "11"
    bench.upload("y\n1\n2\n-999\n")
    expect(page.locator("#columns")).to_contain_text("-999")
    page.reload()
    page.get_by_text("How to read the file").click()
    bench.box("Codes for missing values").fill("-999")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#problem")).to_contain_text("Choose the file again")
    bench.upload("y\n1\n2\n-999\n")
    bench.run()
    assert bench.row("(Intercept)")[0] == "1.5"
    bench.press("Undo")
    expect(bench.box("Typed data")).to_have_value("y = 1, 2, 30")


def test_the_next_step_keeps_a_comparisons_rows_its_models_and_the_new_data(bench, page):
    bench.upload("x,w,y\n1,5,3\n2,1,5\n3,7,7.5\n4,2,8.5\n5,NA,50\n")
    bench.write(line="y ~ x", other="y ~ w")
    bench.choose("Predictions", {"New data": "x = 2.5"})
    bench.run("Compare models")
    bench.run(button="Predict")
    assert bench.row("x = 2.5")[0] == "6"
    expect(bench.box("Only rows where")).to_have_value("!is.na(w)")
    bench.box("Average several models").check()
    bench.run("Predictions", {"New data": "x = 2.5, w = 3.75"})
    assert bench.row("x = 2.5, w = 3.75")[0] == "6"
    expect(page.locator("#outcome")).to_contain_text("other (weight")
