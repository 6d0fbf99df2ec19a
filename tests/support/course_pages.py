"""Works the course's pages by their labels, in a tab of their own or in an LMS's frame."""

from contextlib import ExitStack

from playwright.sync_api import expect

from support.workbench import CELLS, Workbench

PHONE, DESKTOP = {"width": 375, "height": 800}, {"width": 1280, "height": 800}


class Visitor(Workbench):
    def follow(self, name):
        self.page.get_by_role("link", name=name, exact=True).click()

    def sees(self, text):
        """Waits for the text. The page must then fit its window, and show no user's markup as markup."""
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()
        assert self.page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")
        assert self.page.locator("body :is(b, i, img[src=x])").count() == 0

    def question(self, number):
        return self.page.get_by_role("group", name=f"Question {number}")

    def table(self, label):
        rows = self.page.get_by_role("group", name=label, exact=True).locator("tbody tr:visible")
        expect(rows.first).to_be_visible()
        return [row.split("\t") for row in rows.evaluate_all(CELLS)]

    def pick_answer(self, prompt=None, points=None, **menus):
        """On a result of the workbench. The menus go by their labels, with `ask_for` for "Ask for"."""
        if prompt and not self.box("Prompt").is_visible():
            self.press("Set students a question on this")
        for label, choice in menus.items():
            self.box(label.replace("_", " ").capitalize()).select_option(label=choice)
        if points:
            self.box("Points").fill(str(points))
        if prompt:
            self.box("Prompt").fill(prompt)
            self.press("Add the question")
            expect(self.box("Prompt")).to_have_value("")

    def hand_in(self):
        self.press("Check and hand in…")
        self.press("Hand in")
        outcome = self.page.locator("#outcome-of-attempt")
        expect(outcome).to_be_focused()
        return outcome.inner_text()


class Visitors(ExitStack):
    """Opens each in a browser of their own. Any script error or breach of policy fails the test."""

    def __init__(self, browser):
        super().__init__()
        self.browser = browser

    def at(self, url, viewport=DESKTOP, scripts=(), **options):
        context = self.enter_context(self.browser.new_context(viewport=viewport, locale="en-GB", **options))
        for script in scripts:
            context.add_init_script(script)
        self.callback(self._check, visitor := Visitor(context.new_page(), url))
        return visitor

    def launched(self, lms, user, kind="open", **options):
        visitor = self.at(f"{lms.url}/course?user={user}&kind={kind}", **options)
        visitor.page = visitor.tab.frames[1]
        return visitor

    @staticmethod
    def _check(visitor):
        assert visitor.faults == []
