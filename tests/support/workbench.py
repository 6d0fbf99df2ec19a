"""Works the page at `/` by its labels, as a user does.

Wait with `expect` or `eventually`. Playwright's `wait_for_function` polls by `eval`, which the page's policy forbids.
"""

import re

from playwright.sync_api import expect

from serving import eventually

expect.set_options(timeout=60_000)
LOOPBACK = re.compile(r"//(127\.0\.0\.1|localhost):")
CELLS = "rows => rows.map((row) => [...row.cells].map((cell) => cell.textContent).join('\\t'))"
CUT_OFF = """() => [...document.querySelectorAll("#view td")].filter((cell) => {
  const [own, holder] = [cell, cell.closest(".scrolls") ?? cell].map((each) => each.getBoundingClientRect());
  return own.right > Math.min(holder.right, innerWidth) + 1 || cell.scrollWidth > cell.clientWidth + 1;
}).map((cell) => cell.textContent)"""


class Workbench:
    """`faults` collects script errors, breaches of the page's policy, and calls to any other host.

    `page` is the tab, or the frame in it that shows Wilks.
    """

    def __init__(self, page, url):
        self.tab, self.page, self.url, self.faults = page, page, url, []
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda said: "Security Policy" in said.text and self.faults.append(said.text))
        page.on("request", lambda sent: LOOPBACK.search(sent.url) or self.faults.append(sent.url))
        page.goto(url)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def box(self, label):
        return self.page.get_by_label(label, exact=True)

    def pick(self, example):
        self.page.locator("#dataset").select_option(f"example:{example}")
        expect(self.page.locator("#columns strong")).to_have_text(example)

    def upload(self, text, name="data.csv"):
        expect(self.page.locator("#drop")).to_be_visible()
        self.page.locator("#file").set_input_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})

    def write(self, *unnamed, **named):
        for number, (name, text) in enumerate([*(("", text) for text in unnamed), *named.items()], 1):
            if number > 1 and not self.box(f"Model {number}").count():
                self.press("Add a model")
            self.box(f"Model {number}").fill(text)
            self.box(f"Name of model {number}").fill(name)

    def choose(self, analysis, options=None):
        """Options are by their labels."""
        self.page.locator("#analysis").select_option(label=analysis)
        for label, value in (options or {}).items():
            control = self.page.locator("#options").get_by_label(label, exact=True)
            if not control.is_visible():
                self.page.get_by_text("More options").click()
            if isinstance(value, bool):
                control.set_checked(value)
            elif control.evaluate("control => control.tagName") == "SELECT":
                control.select_option(label=value)
            else:
                assert "{" not in value
                control.fill(value)

    def saved(self, button):
        with self.tab.expect_download() as download:
            self.press(button)
        return download.value.path().read_bytes()

    def start(self, button="Run"):
        """Presses a button that starts a job, and gives the job's id."""
        before = self.page.url
        self.press(button)
        eventually(lambda: self.page.locator("#problem").count() or self.page.url != before)
        assert self.page.url != before, self.page.locator("#problem").inner_text()
        return self.page.url.rpartition("/")[2]

    def run(self, analysis=None, options=None, button="Run"):
        if analysis:
            self.choose(analysis, options)
        job = self.start(button)
        self.await_result()
        return job

    def await_result(self):
        expect(self.page.locator("#outcome h1")).to_be_visible(timeout=240_000)
        assert self.page.locator("#outcome article").count(), self.page.locator("#outcome").inner_text()
        assert self.page.evaluate(CUT_OFF) == []

    def row(self, name, table=""):
        """The words and numbers of the first row with this name, in the first table whose title has those words."""
        tables = self.page.locator("#outcome [data-table]", has=self.page.locator("h2", has_text=table))
        rows = [row.split("\t") for row in tables.locator("tbody tr").evaluate_all(CELLS)]
        return next(cells[1:] for cells in rows if cells[0] == name)

    def refusal(self):
        self.press("Run")
        return self.page.locator("#problem").inner_text()
