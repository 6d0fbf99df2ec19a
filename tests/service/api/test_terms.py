"""An assignment's life: scheduled, open, archived, copied, exported, and carried into a new term."""

from support.school import FIR, FUTURE, PAST, RIGHT, code, gradebook, question, submit

MEAN = {"data": {"columns": {"y": [1, 2, 6]}}, "model": "y ~ 1"}


def test_students_see_it_once_it_opens_and_keep_their_marks_once_it_is_archived(course):
    student, path = course.member(), course.assign(opens_at=FUTURE)

    def state(**rules):
        return course.instructor.patch(path, json=rules).raise_for_status().json()["state"]

    assert (state(), student.get("/v1/assignments").json(), student.get(path).status_code) == ("scheduled", [], 404)
    assert code(course.instructor.patch(path, json={"due_at": PAST})) == (422, "invalid_request")
    assert (state(opens_at=PAST), submit(student, path).json()["score"]) == ("open", 3)
    assert (state(published=False), student.get(f"{path}/submissions").status_code) == ("unpublished", 404)
    assert state(published=True, archived=True) == "archived"
    assert code(submit(student, path, {"aic": 1})) == (409, "conflict")
    assert student.get(path).json()["standing"]["score"] == 3


def test_a_closed_workbench_stops_only_those_whose_work_is_still_taken(course):
    ann, bo, path = course.member("ann"), course.member("bo"), course.assign(workbench=False)
    earlier = {"data": {"example": "fir"}, "model": FIR}

    def open_to():
        return [client.post("/v1/fits", json=MEAN).is_success for client in (ann, bo, course.instructor)]

    assert code(ann.post("/v1/fits", json=earlier)) == (403, "workbench_closed")
    assert ann.get("/v1/me").json()["workbench_closed_by"] == "Fir cones"
    assert (open_to(), submit(ann, path).json()["score"]) == ([False, False, True], 3)
    course.instructor.patch(path, json={"due_at": PAST}).raise_for_status()
    course.instructor.put(f"{path}/extension?student=bo", json={"due_at": FUTURE}).raise_for_status()
    assert open_to() == [True, False, True]
    course.instructor.patch(path, json={"archived": True}).raise_for_status()
    assert open_to() == [True, True, True]


def test_an_export_sets_the_same_assignment_in_another_course(school, course):
    table = {
        "columns": {"y": [1, 2, 6, 8, None], "dose": [*["low"] * 2, *["high"] * 3]},
        "levels": {"dose": ["low", "high"]},
    }
    dataset = course.instructor.post("/v1/datasets", json=table).json()["id"]
    asked = [question("effect", "coefficients[dosehigh].estimate", request={"model": "y ~ dose"})]
    path = course.assign(data=dataset, questions=asked, attempts=2)
    course.instructor.delete(f"/v1/datasets/{dataset}").raise_for_status()
    other = school.course()
    imported = other.assign(course.instructor.get(f"{path}/export").json())
    graded = submit(other.member(), imported, {"effect": 5.5}).json()
    assert (graded["score"], graded["attempts_left"]) == (1, 1)
    assert other.instructor.get(f"{imported}/data/data").text == course.instructor.get(f"{path}/data/data").text


def test_a_copy_has_new_data_for_each_student_and_outlives_its_source(course):
    student, path = course.member(), course.assign(personal={"method": "resample"}, due_at=FUTURE)
    first = student.get(f"{path}/data/data").text
    submit(student, path).raise_for_status()
    reply = course.instructor.post(f"{path}/copies")
    copy, at = reply.json(), reply.headers["Location"]
    assert (copy["title"], copy["state"], copy["due_at"], copy["submitted"]) == (
        "Copy of Fir cones",
        "unpublished",
        None,
        0,
    )
    course.instructor.delete(path).raise_for_status()
    course.instructor.patch(at, json={"published": True}).raise_for_status()
    assert student.get(f"{at}/data/data").raise_for_status().text != first


def test_a_new_term_has_the_mended_questions_and_none_of_the_people(school, course):
    path = course.assign(questions=[question("aic", "bic")], due_at=FUTURE, attempts=2)
    submit(course.member(), path, {"aic": RIGHT["aic"]}).raise_for_status()
    course.instructor.patch(path, json={"questions": [question("aic", "aic")]}).raise_for_status()
    term = course.instructor.post("/v1/courses", json={"title": "Next spring"}).json()
    instructor = school.holding(term["instructor"]["key"])
    [copy] = instructor.get("/v1/assignments").json()
    at = f"/v1/assignments/{copy['id']}"
    ready = school.job_when(at, "succeeded", "failed", client=instructor)
    assert (ready["title"], ready["state"], ready["due_at"], ready["attempts"]) == ("Fir cones", "unpublished", None, 2)
    assert instructor.get("/v1/students").json() == instructor.get(f"{at}/submissions").json() == []
    assert instructor.post(f"{at}/trials", json={"answers": {"aic": RIGHT["aic"]}}).json()["score"] == 1
    assert instructor.get(path).status_code == 404 and gradebook(course, path)["student-1"]["score"] == "1.0"
