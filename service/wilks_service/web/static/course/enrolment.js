// Adds a class from its list, and shows the sign-in links that were just made.

import { json, posting } from "../api.js";
import { acceptFiles } from "../controls.js";
import { button, make, saveFile } from "../dom.js";
import { action, attempt, card, checkbox, field, fileChooser, line, note, rowsOf, secret } from "./parts.js";
import { calledBy, counted } from "./words.js";

/** `people` have a `link` each. */
export function linksCard(people, csv) {
  const rows = people.map((each) => [[calledBy(each), each.name !== calledBy(each) && make("small", {}, ` ${each.name}`)], secret(each.link, `the link of ${each.name}`)]);
  const isLocal = ["127.0.0.1", "localhost", "[::1]"].includes(new URL(people[0].link).hostname);
  return Object.assign(card(people.length > 1 ? "Sign-in links" : "Sign-in link",
    make("p", {}, "A link is shown only now. Whoever has it can act as that person, so send each to its owner alone."),
    isLocal && make("p", { class: "warning" }, "This address works only on this computer. For a class, serve Wilks at an address that students can reach, and make the links there."),
    csv && line(button("Download the links", () => saveFile(new Blob(["\ufeff", csv], { type: "text/csv" }), "sign-in-links.csv"), { class: false }), make("span", { class: "note" }, "A spreadsheet, for a mail merge.")),
    rowsOf(["Person", "Link"], rows, "Sign-in links"),
  ), { tabIndex: -1 });
}

/** `enrolled` is given the students with their links. */
export function enrolmentCard(enrolled) {
  const [text, found] = [make("textarea", { rows: 4, placeholder: "name, email", input: () => found.replaceChildren() }), make("div")];
  async function read(body) {
    const people = await json("/v1/previews/class-list", { method: "POST", headers: { "Content-Type": "application/octet-stream" }, body });
    const boxes = people.map((each) => checkbox(each.new, { "aria-label": `Add ${each.name}` }));
    const chosen = () => people.filter((_, at) => boxes[at].checked).map(({ name, display_name }) => ({ name, display_name }));
    const add = action("", async () => enrolled(await json("/v1/students", posting({ students: chosen() }))), { class: false });
    const count = () => Object.assign(add, { textContent: `Add ${counted(chosen().length, "student")}`, disabled: !chosen().length });
    const rows = people.map((each, at) => [boxes[at], each.display_name, each.name, each.note]);
    found.replaceChildren(make("div", { input: count }, rowsOf(["Add", "Name", "Known in the course as", "Note"], rows, "The list as it was read")), line(count()));
  }
  const check = action("Read the list", () => read(text.value));
  const whole = card("Add students",
    field("Class list", text, "One student to a line, or a table with their names and their emails or ids. You can check it before anyone is added."),
    line(check, fileChooser("Choose or drop a CSV or Excel file", read)),
    found,
    note("Adding a list again adds only those who are new."),
  );
  acceptFiles(whole, (file) => attempt(check, () => read(file)));
  return whole;
}
