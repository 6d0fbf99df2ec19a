// Adds a class from its list.

import { json, posting } from "../api.js";
import { acceptFiles } from "../controls.js";
import { make } from "../dom.js";
import { action, attempt, card, checkbox, field, fileChooser, line, note, rowsOf } from "./parts.js";
import { counted } from "./words.js";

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
