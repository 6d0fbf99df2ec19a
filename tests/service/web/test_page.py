"""The page at `/`, in headless Chromium."""

import ast
import json
import re
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from serving import ENVIRONMENT, ROOT, bootstrap
from support.samples import FIR, ODD, POISSON
from support.school import School

expect.set_options(timeout=60_000)


@pytest.fixture
def page(browser, server):
    """At the page. `faults` collects console errors, and calls to any other host."""
    with browser.new_context() as context:
        page = context.new_page()
        page.faults = faults = []
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda sent: "//127.0.0.1:" in sent.url or faults.append(sent.url))
        page.goto(server.url)
        yield page


def write(page, *formulas):
    for at, formula in enumerate(formulas):
        page.get_by_label("Formula").nth(at).fill(formula)


def run(page):
    page.get_by_role("button", name="Run", exact=True).click()


def run_example(page, analysis):
    expect(page.locator("#example option")).not_to_have_count(1)
    page.locator("#analysis").select_option(analysis)
    page.get_by_role("button", name="Fill in an example").click()
    run(page)


def test_two_models_of_the_uploaded_fir_file_give_a_table_and_a_plot(page):
    page.locator("#file").set_input_files(ROOT / "examples/fir.csv")
    expect(page.locator("#columns tbody tr")).to_contain_text(["wave", "dbh", "cones"])
    write(page, FIR, POISSON)
    run(page)
    expect(page.get_by_role("group", name="Models by AIC").locator("tbody tr")).to_contain_text(["2278.03", "6327.66"])
    expect(page.locator("[data-plot=fit] svg")).to_be_visible()
    assert page.locator("[data-plot=fit] .mark-symbol path").count() >= 2 * 242
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV", exact=True).click()
    assert "2278.03" in download.value.path().read_text()
    assert page.faults == []


def test_an_error_appears_at_its_token(page):
    table = "cones,dbh,🌲\n1,2,3\n4,5,7\n9,6,1\n".encode()
    page.locator("#file").set_input_files({"name": "trees.csv", "mimeType": "text/csv", "buffer": table})
    page.get_by_role("button", name="Add a model").click()
    write(page, "", "cones ~ dbh", "cones ~ `🌲` + dhb")
    run(page)
    expect(page.get_by_role("group", name="Model 3").get_by_role("alert").locator("mark")).to_have_text("dhb")
    selected = "field => field.value.slice(field.selectionStart, field.selectionEnd)"
    assert page.locator(":focus").evaluate(selected) == "dhb"


def test_a_long_job_shows_progress_and_can_be_cancelled(page, server):
    page.locator("#example").select_option("fir")
    write(page, FIR, FIR)
    second = page.get_by_role("group", name="Model 2")
    second.get_by_text("Other fields").click()
    second.get_by_label("As JSON").fill(json.dumps(bootstrap()["models"][1]))
    page.get_by_text("More options").click()
    page.get_by_label("test_method").select_option("bootstrap")
    page.get_by_label("replicates").fill("100000")
    run(page)
    expect(page.get_by_role("progressbar")).to_have_attribute("value", re.compile(r"0\.\d"))
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#status")).to_have_text("Cancelled.")
    assert server.client.get("/v1/jobs").json()[0]["status"] == "cancelled" and page.faults == []


@pytest.mark.parametrize(
    ("analysis", "key", "name"), [("regularizations", "End", "big_trees"), ("posteriors", "Home", "b")]
)
def test_a_slider_shrinks_the_estimates(page, analysis, key, name):
    run_example(page, analysis)
    estimate = page.locator(".slider tr", has=page.get_by_role("rowheader", name=name, exact=True)).locator("td").first
    before = estimate.inner_text(timeout=240_000)
    page.get_by_role("slider").press(key)
    expect(estimate).not_to_have_text(before)
    assert abs(float(estimate.inner_text())) < float(before) / 2 and page.faults == []


def test_the_copied_code_repeats_the_request(page):
    page.locator("#example").select_option("horse")
    write(page, "deaths ~ dpois(lambda)")
    page.get_by_label("Name", exact=True).first.fill(ODD)
    run(page)
    expect(page.locator("#status")).to_have_text("Done.")

    def code(language):
        page.get_by_label("Language").select_option(language)
        return page.locator("#snippet").text_content()

    def output(*command):
        return subprocess.run(
            command, env=ENVIRONMENT | {"no_proxy": "127.0.0.1"}, capture_output=True, text=True, check=True
        ).stdout

    assert f"\n{ODD} " in output("bash", "-c", code("curl"))
    assert ast.literal_eval(output(sys.executable, "-c", code("python")))["best"] == ODD
    assert json.loads(re.search(r'r"(-*)\((.*?)\)\1"', code("r"), re.DOTALL)[2])["models"][0]["name"] == ODD
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#copied")).to_have_text("Copied.")
    assert page.faults == []


@pytest.fixture
def site(server, tmp_path):
    """The address of a page of another origin, which frames ours."""
    (tmp_path / "index.html").write_text(f'<iframe src="{server.url}" width="340" height="640"></iframe>')
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as host:
        threading.Thread(target=host.serve_forever).start()
        yield f"http://127.0.0.1:{host.server_port}"
        host.shutdown()


def test_it_works_by_keyboard_in_a_narrow_frame_of_another_site(page, site):
    page.goto(site)
    frame = page.frames[1]
    expect(frame.locator("#example option")).not_to_have_count(1)
    expect(frame.get_by_label("Formula")).to_have_count(2)
    for target, typed in [("#example", "reed"), ("textarea", "Killed ~ Initial"), ("#run", "\n")]:
        reached = any(
            page.keyboard.press("Tab") or frame.evaluate("s => document.activeElement.matches(s)", target)
            for _ in range(30)
        )
        assert reached, target
        page.keyboard.type(typed)
    expect(frame.locator("[data-plot=fit] svg")).to_be_visible()
    assert frame.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")


def test_a_student_enters_a_key_and_waits_out_a_limit(page, tmp_path):
    with School(tmp_path / "home", workers=2) as school:
        course = school.course()
        student = course.member(jobs=1)
        busy = student.post("/v1/comparisons", json=bootstrap(), headers={"Prefer": "respond-async"}).headers[
            "Location"
        ]
        page.goto(school.url)
        page.get_by_label("This server needs a key").fill(student.headers["Authorization"].split()[1])
        page.keyboard.press("Enter")
        run_example(page, "fits")
        expect(page.locator("#status")).to_contain_text("Trying again in 2 s")
        student.delete(busy)
        expect(page.locator("[data-plot=residuals] svg")).to_be_visible()
        assert "$WILKS_KEY" in page.locator("#snippet").text_content()
        jobs = student.get("/v1/jobs").json()
        assert {job["analysis"] for job in jobs} == {"comparisons", "fits"}
        plot = f"/v1/jobs/{next(job['id'] for job in jobs if job['analysis'] == 'fits')}/plots/fit"
        assert [client.get(plot).status_code for client in (student, course.member("student-2"), school.client)] == [
            200,
            404,
            401,
        ]


def test_how_one_file_was_read_does_not_carry_over_to_the_next(page):
    def upload(text):
        page.locator("#file").set_input_files({"name": "data.csv", "mimeType": "text/csv", "buffer": text.encode()})

    page.get_by_text("How to read the file").click()
    page.get_by_label("Decimal mark").select_option("comma")
    upload("x;day\n1,250;31.1.2024\n2,500;1.2.2024\n")
    expect(page.locator("#columns tbody tr")).to_contain_text(["1.25 to 2.5", "2024-01-31 to 2024-02-01"])
    upload("x,y\n1.234,1\n3.100,2\n")
    expect(page.locator("#columns tbody tr").first).to_contain_text("1.234 to 3.1")
