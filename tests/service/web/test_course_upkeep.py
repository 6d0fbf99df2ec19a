"""The pages for links, ready assignments, files and a new term."""

import pytest
from playwright.sync_api import expect

from serving import Server
from support.course_pages import PHONE
from support.school import homework


@pytest.fixture
def instructor(school, course, visitors):
    return visitors.at(f"{school.url}/#/sign-in/{course.key}")


def test_the_first_link_of_a_server_without_keys_keeps_its_users_work(tmp_path, visitors):
    with Server(tmp_path / "home", workers=1) as server:
        server.client.post("/v1/assignments", json=homework(), headers={"Prefer": "wait=120"}).raise_for_status()
        user = visitors.at(f"{server.url}/#/course/people")
        user.press("Make my sign-in link")
        user.sees("Keep it, since it is how you come back")
        assert server.client.get("/v1/assignments").status_code == 401
        returning = visitors.at(user.page.locator(".secret").inner_text())
        returning.sees("Fir cones")
        returning.follow("People")
        expect(returning.box("Class list")).to_be_visible()


def test_a_link_leaves_no_trace_and_stops_when_it_is_revoked(school, course, visitors, instructor):
    link = course.instructor.post("/v1/keys", json={"name": "Ann"}).json()["link"]
    course.assign(workbench=False)
    student, sent, key = visitors.at("about:blank", viewport=PHONE), [], link.rpartition("/")[2]
    student.tab.on("request", lambda request: sent.append(f"{request.url} {request.headers.get('referer')}"))
    student.tab.goto(link)
    student.follow("Fir cones")
    student.sees("The workbench is closed during “Fir cones”")
    kept = student.tab.evaluate("JSON.stringify([location.href, { ...sessionStorage }, { ...localStorage }])")
    assert key not in " ".join([kept, *sent, student.tab.content(), school.log.read_text()])

    instructor.follow("People")
    instructor.press("Revoke")
    instructor.press("Revoke the link")
    instructor.sees("The link of Ann is revoked")
    student.box("Number").fill("1")
    expect(student.box("Link or key")).to_be_visible()
    student.tab.goto(link)
    student.sees("unknown, revoked or expired")
    instructor.page.get_by_role("group", name="Students").get_by_role("button", name="New link").click()
    instructor.sees("A link is shown only now")
    student.box("Link or key").fill(instructor.page.locator(".secret").inner_text())
    student.press("Sign in")
    student.sees("Fir cones")


def test_a_ready_assignment_is_exported_imported_archived_and_taken_into_a_new_term(visitors, instructor):
    instructor.press("Likelihood intervals")
    instructor.sees("Added. Set its dates")
    file = instructor.saved("Export")
    instructor.page.get_by_role("button", name="Delete", exact=True).dblclick()
    instructor.sees("Are you sure?")
    instructor.press("Cancel")
    instructor.box("Attempts").fill("5")
    instructor.press("Publish")
    instructor.sees("It has changes that are not saved")
    instructor.press("Discard the changes")
    instructor.press("Discard them for good")
    expect(instructor.box("Attempts")).to_have_value("3")
    instructor.press("Archive")
    instructor.sees("It takes no more work")
    instructor.follow("Course")
    instructor.sees("Archived (1)")
    instructor.page.locator("#course input[type=file]").set_input_files(
        {"name": "a.json", "mimeType": "application/json", "buffer": file}
    )
    instructor.box("Title").fill("Tadpoles")
    instructor.press("Save")
    instructor.sees("Saved.")
    instructor.follow("Course")
    instructor.follow("Terms")
    instructor.box("Likelihood intervals (archived)").uncheck()
    instructor.box("Title of the new course").fill("Next spring")
    instructor.press("Make the course")
    instructor.sees("You, in Next spring")
    instructor.follow("People")
    instructor.sees("Add students")
    later = visitors.at(instructor.page.locator(".secret").inner_text())
    later.sees("Next spring")
    expect(later.page.locator(".assignments h2")).to_have_text(["Tadpoles"])
    later.follow("Tadpoles")
    later.follow("Preview")
    later.sees("Give its 95% profile likelihood interval.")
