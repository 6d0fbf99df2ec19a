"""From choosing an assignment to its score in the LMS, in Chromium, with Wilks framed by another site."""

import json

import pytest
from playwright.sync_api import expect

from service.lti.launching import launch, session
from service.lti.library_platform import LibraryPlatform
from service.lti.platforms import StrictPlatform
from serving import eventually
from support.course_pages import PHONE
from support.school import FIR, MODELS, homework, question

TITLE = "Fir <img src=x> cones"
QUESTIONS = [
    question("aic", "aic", points=2, prompt="Fit the model.\nWhat is its <b>AIC</b>?"),
    question("best", "best", "comparisons", {"models": MODELS}, choices=["full", "no_wave"]),
    question("b", "intervals[b]", "profiles", {"model": FIR, "level": 0.9}),
    question("counts", "table[*].k", "comparisons", {"models": MODELS}),
    question("terms", "coefficients[*].name"),
    question("model", "model"),
]
SUMMARY = """Coefficients:
             Estimate Std. Error  z value  Pr(>|z|)
(Intercept) -1.220162   0.080680 -15.1235 < 2.2e-16 ***
log(dbh)     2.345609   0.033913  69.1648 < 2.2e-16 ***
wavew       -0.085754   0.021530  -3.9829 6.807e-05 ***
---
Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1
"""
NO_STORAGE = """if (parent !== window)
    Object.defineProperty(window, "sessionStorage", {get() { throw new DOMException("", "SecurityError"); }});"""
NO_COOKIES = """if (parent !== window) { for (const cookie of document.cookie.split("; ").filter(Boolean))
    document.cookie = `${cookie}; Max-Age=0; Path=/; Secure; SameSite=None; Partitioned`; }"""


def link(visitors, lms, assignment, blocking=()):
    instructor = visitors.launched(lms, "instructor-1", "choose", viewport=PHONE, scripts=blocking)
    instructor.sees("<i>Ecology</i>")
    file = {"name": "a.json", "mimeType": "application/json", "buffer": json.dumps(assignment).encode()}
    instructor.box("Import a file").set_input_files(file)
    instructor.sees("Not published")
    instructor.page.get_by_role("button", name="Publish and link").press("Enter")
    expect(instructor.page.get_by_text("Linked", exact=True)).to_be_visible()


@pytest.mark.parametrize("platform", [StrictPlatform, LibraryPlatform])
def test_an_assignment_is_answered_by_keyboard_and_scored_though_the_lms_was_down(school, visitors, platform):
    with platform(school) as lms:
        link(visitors, lms, homework(title=TITLE, questions=QUESTIONS, attempts=3))
        assert (lms.item["title"], lms.item["lineItem"]["scoreMaximum"]) == (TITLE, 7)
        student = visitors.launched(lms, "student-1", viewport=PHONE)
        student.sees(TITLE)
        assert len(student.saved("Download data.csv").splitlines()) == 243

        lms.down = True
        # An empty text passes over a control, and each group is one question.
        table, model = ["", "no_wave", "3", "full", "5", "", ""], "glm.nb(cones ~ log(dbh))"
        for keys in ["2276.03", "no_wave", "2.01", "2.63", *table, "k + a + b", model, "\n"]:
            student.tab.keyboard.press("Tab")
            student.tab.keyboard.type(keys)
        student.sees("This is attempt 1 of 3.")
        student.page.get_by_role("button", name="Hand in", exact=True).press("Enter")
        expect(student.page.get_by_text("Attempt 1: 5 of 7.")).to_be_focused()
        student.sees("Count the parameters again")
        eventually(lambda: "/token" in lms.calls)
        assert lms.given() is None
        lms.down = False
        eventually(lambda: lms.given() == 5)

        student = visitors.launched(lms, "student-1")
        expect(student.box("Number")).to_have_value("2276.03")
        student.box("Number").fill("2278")
        student.hand_in()
        eventually(lambda: lms.given() == 7)


@pytest.mark.parametrize(
    ("storage", "host", "blocking"),
    # Chromium denies another site's frame the storage that Safari allows it, so the second LMS is on Wilks's site.
    [(True, "localhost", [NO_COOKIES, NO_STORAGE]), (False, "127.0.0.1", [NO_COOKIES])],
)
def test_a_frame_with_no_cookies_uses_the_platforms_storage_or_its_own(school, visitors, storage, host, blocking):
    with StrictPlatform(school, storage, host) as lms:
        link(visitors, lms, homework(), blocking)
        student = visitors.launched(lms, "student-1", scripts=blocking)
        student.sees("What is the AIC?")
        assert student.tab.context.cookies() == []
        assert storage or "wilks_" not in student.page.evaluate("JSON.stringify(sessionStorage)")


def test_a_frame_that_can_keep_nothing_offers_a_window_which_outlasts_a_reload(school, visitors):
    with StrictPlatform(school) as lms:
        link(visitors, lms, homework())
        student = visitors.launched(lms, "student-1", scripts=[NO_COOKIES, NO_STORAGE])
        with student.tab.expect_popup() as opened:
            student.press("Open in a new window")
        opened.value.get_by_label("Number").fill("2278")
        opened.value.reload()
        expect(opened.value.get_by_text("Read as 2278")).to_be_visible()


def test_a_student_reads_the_reference_levels_and_pastes_what_r_printed(school, visitors):
    model = {"formula": "cones ~ log(dbh) + wave", "family": "poisson"}
    questions = [
        question("loglik", "loglik", request={"model": model}, prompt="What is the log-likelihood?"),
        question("table", "coefficients[*].estimate", request={"model": model}, prompt="Give the coefficients."),
    ]
    with StrictPlatform(school) as lms:
        link(visitors, lms, homework(questions=questions))
        student = visitors.launched(lms, "student-1")
        student.sees("Reference levels: wave = n")
        student.box("Number").fill("'log Lik.' -3153.807 (df=3)")
        student.box("Or paste R's table, with its header").fill(SUMMARY)
        assert student.table("The table as it was read")[2] == ["wavew", "-0.085754"]
        assert student.hand_in().startswith("Attempt 1: 2 of 2.")


def test_a_refused_score_is_resent_and_a_copied_course_finds_its_links(school, visitors):
    with StrictPlatform(school) as lms:
        link(visitors, lms, homework())
        lms.failures = {"scores": (403, "Line item does not exist.")}
        student = visitors.launched(lms, "student-1")
        student.box("Number").fill("2278")
        student.hand_in()
        watcher, path = session(school, launch(lms, "instructor-1")), lms.item["custom"]["assignment"]
        eventually(lambda: "refused" in watcher.get(f"/v1/assignments/{path}/deliveries").text)
        instructor = visitors.launched(lms, "instructor-1")
        instructor.sees("Line item does not exist.")
        instructor.sees("The LMS has not offered its class list")
        lms.failures = {}
        instructor.press("Send the scores again")
        eventually(lambda: lms.given() == 2)

        lms.context = {"id": "c2", "title": "Next term"}
        instructor = visitors.launched(lms, "instructor-1")
        instructor.sees("belongs to another course")
        instructor.follow("Terms")
        instructor.press("Copy into this course")
        instructor.follow("Fir cones")
        instructor.sees("The course has no students yet")
        visitors.launched(lms, "student-1").sees("is not open yet")
        instructor.press("Publish")
        instructor.sees("Published.")
        student = visitors.launched(lms, "student-1")
        expect(student.box("Number")).to_have_value("")
