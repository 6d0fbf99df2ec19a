// The small parts that the course's pages share.

import { Problem } from "../api.js";
import { labelled } from "../controls.js";
import { button, copyText, make, table } from "../dom.js";
import { clearProblems, showProblem } from "../problems.js";
import { me } from "../session.js";
import { STATES, facts } from "./words.js";

export const isInstructor = () => me.role === "instructor";
export const pathOf = (id) => `/v1/assignments/${id}`;
export const asStudent = (student) => (student ? `?${new URLSearchParams({ student })}` : "");

/** Draws the page at this address again. `said` is then shown at its top. */
export const notes = { said: "" };
export function refresh(said = "") {
  notes.said = said;
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function go(page, said = "") {
  notes.said = said;
  if (location.hash === `#/${page}`) refresh(said);
  else location.hash = `#/${page}`;
}

/** Runs `action` for a control, once at a time, and shows beside it why it failed. */
export async function attempt(control, action, places) {
  if (control.ariaDisabled === "true") return;
  clearProblems();
  control.ariaDisabled = "true";
  try {
    await action();
  } catch (error) {
    if (error.name !== "AbortError" && control.isConnected) showProblem(error, control, places);
    else if (error.name !== "AbortError" && !(error instanceof Problem)) throw error;
  } finally {
    control.ariaDisabled = null;
  }
}

export const action = (text, work, attributes) => button(text, ({ currentTarget }) => attempt(currentTarget, work), attributes);

/** It asks first, in place, since a frame may not open a dialog. The second click of a double one never confirms. */
export function graveAction(text, warning, work, attributes) {
  const holder = make("span", { class: "grave" });
  const close = () => (holder.replaceChildren(opener), opener.focus());
  const single = (handle) => (event) => event.detail < 2 && handle(event);
  const confirm = button(warning, single(() => attempt(confirm, work)), { class: "quiet danger" });
  const cancel = button("Cancel", single(close), { class: "link" });
  const opener = button(text, () => (holder.replaceChildren(make("span", { class: "asking", role: "group", "aria-label": "Are you sure?" }, "Are you sure?", confirm, cancel)), cancel.focus()), attributes);
  holder.append(opener);
  return holder;
}

/** A form whose last button does `work`. */
export function form(work, ...children) {
  const submit = (event) => (event.preventDefault(), attempt(event.submitter ?? whole.querySelector("button:not([type])"), work));
  const whole = make("form", { submit, autocomplete: "off" }, ...children);
  return whole;
}

export const line = (...children) => make("div", { class: "line" }, ...children);
export const note = (...children) => make("p", { class: "note" }, ...children);
export const card = (title, ...children) => make("section", { class: "card" }, make("h2", {}, title), ...children);
export const badge = (text, kind = "") => make("span", { class: `badge ${kind}` }, text);
export const field = (label, control, help) => labelled({ label, help }, control);
export const tick = (label, control) => make("label", { class: "tick" }, control, make("span", {}, label));
export const checkbox = (checked, attributes) => make("input", { type: "checkbox", checked: Boolean(checked), ...attributes });
export const rowsOf = (heading, rows, label) => table(heading, rows.map((cells) => cells.map((cell) => make("td", {}, ...[cell].flat()))), label);
export const factsOf = (assignment) => make("ul", { class: "facts" }, ...facts(assignment).map((fact) => make("li", {}, fact)));

export function stateBadge({ status, state }) {
  if (status === "succeeded") return badge(STATES[state], state);
  return status === "failed" ? badge("Could not be made", "refused") : badge("Being prepared");
}

export const tabs = (label, pages) =>
  make("nav", { class: "tabs", "aria-label": label }, ...pages.map(([page, text]) => make("a", { href: `#/${page}`, "aria-current": location.hash.split("?")[0] === `#/${page}` && "page" }, text)));

/** A sign-in link or a key, as text that can be copied but not followed by mistake. */
export function secret(text, label) {
  const [code, said] = [make("code", { class: "secret" }, text), make("span", { class: "note", role: "status" })];
  return [code, " ", button("Copy", () => (said.textContent = copyText(code)), { class: "link", "aria-label": `Copy ${label}` }), " ", said];
}

export function fileChooser(text, take) {
  const input = make("input", { type: "file", class: "unseen", change: () => input.files[0] && attempt(label, () => take(input.files[0])).then(() => (input.value = "")) });
  const label = make("label", { class: "link" }, input, text);
  return label;
}
