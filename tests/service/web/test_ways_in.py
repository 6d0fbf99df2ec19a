"""The page by keyboard, in a frame, in the dark, and with keys."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from serving import bootstrap
from support.workbench import Workbench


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
    expect(frame.locator("#run")).to_be_visible()
    for target, typed in [("#dataset", "reed"), (".model textarea", "Killed ~ Initial"), ("#run", "\n")]:
        reached = any(
            page.keyboard.press("Tab") or frame.evaluate("s => document.activeElement.matches(s)", target)
            for _ in range(30)
        )
        assert reached, target
        page.keyboard.type(typed)
    expect(frame.locator("[data-plot=fit] svg")).to_be_visible()
    assert frame.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")


def test_it_follows_dark_mode(page):
    def shades():
        colours = page.locator("body").evaluate(
            "body => (({ color, backgroundColor }) => [color, backgroundColor])(getComputedStyle(body))"
        )
        return [int(colour[4:].split(",")[0]) > 127 for colour in colours]

    assert shades() == [False, True]
    page.emulate_media(color_scheme="dark")
    assert shades() == [True, False]


def sign_in(bench, member):
    bench.box("Link or key").fill(member.headers["Authorization"].split()[1])
    bench.press("Sign in")
    expect(bench.page.locator("#run")).to_be_visible()


def test_a_student_waits_out_a_limit_and_leaves_nothing_for_the_next(context, course):
    student, other = course.member(jobs=1), course.member("student-2")
    busy = student.post("/v1/comparisons", json=bootstrap(), headers={"Prefer": "respond-async"}).headers["Location"]
    bench = Workbench(page := context.new_page(), course.school.url)
    sign_in(bench, student)
    bench.upload("secret\n1\n2\n4\n")
    bench.write("secret ~ 1")
    bench.press("Run")
    expect(page.locator("#connection")).to_contain_text("Trying again in 2 s")
    student.delete(busy)
    bench.await_result()
    address = page.url
    assert "WILKS_KEY" in page.locator("#snippet").text_content()
    assert student.headers["Authorization"].split()[1] not in page.content()
    bench.press("Sign out")
    expect(bench.box("Link or key")).to_be_visible()
    assert page.evaluate("sessionStorage.length + localStorage.length") == 0 and context.cookies() == []
    page.go_back()
    page.goto(address)
    sign_in(bench, other)
    expect(page.locator("#outcome h1")).to_have_text("There is no such result")
    assert "secret" not in page.content() and bench.box("Model 1").input_value() == "" and bench.faults == []
