"""A class of 300 on the ready assignment of model comparison: its pages, and a regrade while work comes in."""

import shutil
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import sync_playwright

from harness import once, timed

STUDENTS, ATTEMPTS = 300, 3


def page_seconds(link, address):
    """From reloading the class's page until its last student is drawn."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(link)
        page.get_by_role("link", name="Model comparison").click()
        page.wait_for_url(f"**/#/{address}")

        def load():
            page.reload(wait_until="commit")
            page.locator(f"[aria-label=Students] tbody tr:nth-child({STUDENTS})").wait_for()

        return timed(load, 5)[0]


def large_class(wilks, scratch):
    teacher = wilks.post("keys", {"name": "teacher", "role": "instructor"})
    key, names = teacher["key"], [f"student-{number}" for number in range(STUDENTS)]
    wilks.post("students", {"students": [{"name": name} for name in names]}, key)
    homework = wilks.call("GET", "example-assignments", key=key)[1] | {"attempts": None}
    path = f"assignments/{wilks.post('assignments', homework, key)['id']}"

    def submit(name):
        table = dict.fromkeys(["poisson", "linear", "power", "by_wave"], 2278)
        answers = {"k": 5, "aic": table, "best": "power", "weight": 0.8, "deviance": time.monotonic(), "p_value": 0.7}
        seconds, graded = once(lambda: wilks.post(f"{path}/submissions", {"student": name, "answers": answers}, key))
        assert graded["score"] >= 1
        return seconds

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(submit, names * ATTEMPTS))
    yield "A class of 300, by the API", None, timed(lambda: wilks.call("GET", f"{path}/class", key=key), 5)[0], None
    yield "Its page, in Chromium", None, page_seconds(teacher["link"], path), None

    mended = [each | {"columns": ["bic"]} if each["name"] == "aic" else each for each in homework["questions"]]
    with ThreadPoolExecutor(1) as pool:
        regrade, waits = pool.submit(once, lambda: wilks.call("PATCH", path, {"questions": mended}, key)), []
        while not regrade.done():
            waits.append(submit(names[len(waits) % STUDENTS]))
            time.sleep(0.1)
    assert regrade.result()[1]["mended_at"]
    yield "Its regrade, with each student's key computed again", None, regrade.result()[0], None
    yield "A submission during that, p95", None, statistics.quantiles(waits, n=20)[-1], None
