"""An instructor and two students go through a whole assignment, by sign-in links and by an LMS.

Students work out their answers with statsmodels, on the data that they download.
"""

import csv
import io
import re

import numpy as np
import pandas
import pytest
import statsmodels.api as sm
from playwright.sync_api import expect

from service.lti.platforms import StrictPlatform
from serving import eventually
from support.course_pages import PHONE

TITLE = "Fir <img src=x> cones"
MODELS = {"size": "glm(cones ~ log(dbh), family = poisson)", "flat": "glm(cones ~ 1, family = poisson)"}
CLASS_LIST = (
    "Ecology 301\n\nName;E-mail\n<b>Ann</b> Lee;ann@example.edu\n<b>Ann</b> Lee;lee@example.edu\nBo;bo@example.edu"
)


class ByLinks:
    names = ("<b>Ann</b> Lee ann@example.edu", "<b>Ann</b> Lee lee@example.edu", "Bo")

    def __init__(self, school, visitors):
        self.visitors, link = visitors, school.wilks("courses", "create", "<i>Ecology</i>", "--url", school.url)
        self.instructor = instructor = visitors.at(link, timezone_id="America/New_York")
        instructor.follow("People")
        instructor.box("Class list").fill(CLASS_LIST)
        instructor.press("Read the list")
        instructor.sees("Another student has the same name")
        instructor.press("Add 3 students")
        instructor.sees("A link is shown only now")
        self.links = [
            row["link"]
            for row in csv.DictReader(instructor.saved("Download the links").decode("utf-8-sig").splitlines())
        ]
        instructor.follow("Assignments")

    def publish(self):
        self.instructor.press("Publish")
        self.instructor.sees("Published.")
        return self.instructor

    def student(self, number, **options):
        student = self.visitors.at(self.links[number], **options)
        student.follow(TITLE)
        return student

    def reopen(self, student):
        student.tab.reload()

    def has_sent(self, *scores):
        return True


class ByLms:
    names = tuple(f"<b>student-{number}</b>" for number in (1, 2, 3))

    def __init__(self, school, visitors):
        self.visitors, self.lms = visitors, visitors.enter_context(StrictPlatform(school))
        self.lms.members = ["instructor-1", "student-1", "student-2", "student-3", "student-who-left"]
        self.instructor = visitors.launched(self.lms, "instructor-1", "choose", timezone_id="America/New_York")

    def publish(self):
        self.instructor.press("Publish and link")
        expect(self.instructor.page.get_by_text("Linked", exact=True)).to_be_visible()
        assert (self.lms.item["title"], self.lms.item["lineItem"]["scoreMaximum"]) == (TITLE, 7)
        return self.visitors.launched(self.lms, "instructor-1", timezone_id="America/New_York")

    def student(self, number, **options):
        return self.visitors.launched(self.lms, f"student-{number + 1}", **options)

    def reopen(self, student):
        student.tab.reload()
        student.page = student.tab.frames[1]

    def has_sent(self, *scores):
        return eventually(lambda: (self.lms.given("student-1"), self.lms.given("student-2")) == scores)


def set_assignment(instructor):
    """Its first question asks for the AIC, but by mistake its answer is the BIC."""
    instructor.follow("New assignment")
    instructor.box("Title").fill(TITLE)
    instructor.press("Add a question")
    instructor.pick("fir")
    instructor.write(**MODELS)
    instructor.run("Compare models")
    instructor.pick_answer(
        "What is the <b>AIC</b> of `size`?", 2, ask_for="A number", From="Models", row="size", figure="BIC"
    )
    instructor.pick_answer("Give each model's AIC.", ask_for="Rows of a table")
    instructor.pick_answer("Which is best?", 1, ask_for="Which model is best")
    instructor.pick_answer("Write it.", ask_for="The best model, written out")
    instructor.pick_answer(
        "Give the slope's interval.", ask_for="An interval", From="Coefficients of size", row="log(dbh)"
    )
    instructor.follow("go to the assignment")
    instructor.box("Attempts").fill("2")
    instructor.box("Due").fill("2400-03-01T23:59")
    instructor.box("Students' data").select_option("resample")
    instructor.press("Save")
    instructor.sees("Students cannot see it until you publish it")
    instructor.sees("Another criterion")


def solved(student):
    data = pandas.read_csv(io.BytesIO(student.saved("Download data.csv")))
    designs = {"size": sm.add_constant(np.log(data.dbh)), "flat": np.ones(len(data))}
    return {name: sm.GLM(data.cones, x, sm.families.Poisson()).fit() for name, x in designs.items()}


@pytest.mark.parametrize("way_in", [ByLinks, ByLms])
def test_an_assignment_is_set_answered_mended_and_regraded(school, visitors, way_in):
    way = way_in(school, visitors)
    set_assignment(way.instructor)
    instructor = way.publish()

    first = way.student(0, viewport=PHONE, timezone_id="Asia/Tokyo")
    first.sees("2 Mar 2400, 13:59 GMT+9")
    fits = solved(first)
    first.box("Number").fill(f"[1] {fits['size'].aic:.4f}")
    for name, fit in fits.items():
        first.box(f"AIC of {name}").fill(f"{fit.aic:.1f}")
    first.question(3).get_by_label("Name").select_option("size")
    first.question(4).get_by_role("textbox").fill("cones ~ dpois(a * dbh^b)")
    for label, limit in zip(["Lower limit", "Upper limit"], fits["size"].conf_int().loc["dbh"], strict=True):
        first.box(label).fill(f"{limit:.4f}")
    first.sees("with the parameters a and b")
    first.sees(f"to {round(limit, 4)}")
    way.reopen(first)
    expect(first.box("AIC of flat")).to_have_value(f"{fits['flat'].aic:.1f}")
    assert first.hand_in().startswith("Attempt 1: 5 of 7")
    expect(first.question(1)).to_contain_text("This looks like another information criterion")
    assert "No attempt was used" in first.hand_in()
    first.box("Number").fill("about <b>six</b>")
    expect(first.question(1)).not_to_contain_text("information criterion")
    expect(first.question(2)).to_contain_text("Right: 2 of 2")
    first.sees("is not a number")
    first.sees("1 of 2 attempts left")

    second = way.student(1)
    own = solved(second)["size"]
    second.press("Open in the workbench")
    second.write(MODELS["size"])
    second.run("Fit a model")
    second.sees(f"{own.aic:.2f}")
    assert own.aic != fits["size"].aic and not second.page.get_by_text("Set students a question").count()
    second.follow(f"Back to “{TITLE}”")
    second.box("Number").fill(str(own.bic_llf))
    assert second.hand_in().startswith("Attempt 1: 2 of 7")
    assert way.has_sent(5, 2)

    instructor.follow("Preview")
    instructor.box("Preview as").select_option(index=2)
    instructor.sees("the key to this student’s own data")
    assert float(instructor.question(1).locator(".key strong").inner_text()) == pytest.approx(own.bic_llf, abs=1e-3)
    instructor.box("Number").fill(str(own.aic))
    instructor.press("Try these answers")
    instructor.sees("would get 0 of 7")
    instructor.follow("Class")
    instructor.sees("Another criterion: 1")
    assert [row[:4] for row in instructor.table("Students")] == [
        [way.names[0], "Handed in", "1", "5 of 7"],
        [way.names[1], "Handed in", "1", "2 of 7"],
        [way.names[2], "Not started", "0", ""],
    ]

    instructor.follow("Edit")
    instructor.question(1).get_by_role("button", name="Change its analysis or answer").click()
    instructor.sees("Change the analysis and run it")
    expect(instructor.box("Model 2")).to_have_value(MODELS["flat"])
    instructor.run()
    instructor.sees("size: BIC is")
    instructor.pick_answer(figure="AIC")
    instructor.press("Use this answer")
    instructor.press("Review and save…")
    changes = instructor.table("Scores that would change")
    assert changes == [[way.names[0], "5 of 7", "7 of 7", "+2"], [way.names[1], "2 of 7", "0 of 7", "-2"]]
    instructor.press("Save and regrade")
    instructor.sees("all work is regraded")
    assert way.has_sent(7, 0)
    way.reopen(first)
    first.sees("Your score: 7 of 7")
    first.sees("1 of 2 attempts left")
    first.page.get_by_text("Attempt 1: 7 of 7").click()
    first.sees(re.compile("Before the regrade .* this had 5 of 7"))
    assert solved(first)["size"].aic == fits["size"].aic

    instructor.follow(way.names[1])
    instructor.box("Their attempts, in all").fill("4")
    instructor.press("Give the extension")
    instructor.sees("1 attempt used, 3 left")
    instructor.box("Score, of 7").fill("2")
    instructor.box("Comment").fill("The mistake was <i>mine</i>.")
    instructor.press("Set the score")
    instructor.sees("Score: 2 of 7, set by hand")
    assert way.has_sent(7, 2)
    way.reopen(second)
    second.sees("Your instructor set it: The mistake was <i>mine</i>.")
    instructor.follow("Class")
    gradebook = csv.DictReader(instructor.saved("Download the gradebook").decode().splitlines())
    assert sorted(row["score"] for row in gradebook) == ["", "2.0", "7.0"]
