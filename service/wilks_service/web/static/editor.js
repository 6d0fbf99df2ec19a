// A box for code. It grows with its text, completes names, and can mark a token in place.

import { completion } from "./completion.js";
import { make } from "./dom.js";

/** A copy of the text lies under the box, to carry the mark and to set the height. One that is not `tall` has one line. */
export function codeBox({ value = "", tall = true, words = () => [], input, ...attributes }) {
  const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off", autocorrect: "off", ...attributes };
  const control = tall ? make("textarea", { rows: 1, ...plain }) : make("input", plain);
  const copy = make("div", { class: "copy", "aria-hidden": "true" });
  control.value = value;
  const element = make("div", { class: tall ? "code tall" : "code" }, tall && copy, control, completion(control, words));
  control.addEventListener("input", () => (markToken(control), input(control.value)));
  markToken(control);
  return { element, control };
}

/** Marks a problem's `position`, or nothing. Gives its ends in the box, if it is there. */
export function markToken(control, position) {
  const text = control.value;
  const offset = position ? text.indexOf(position.text) : -1;
  // The server counts characters, and a browser counts UTF-16 units.
  const [start, end] = offset < 0 ? [] : [position.start, position.end].map((at) => offset + [...position.text].slice(0, at).join("").length);
  const parts = offset < 0 ? [text || control.placeholder] : [text.slice(0, start), make("mark", {}, text.slice(start, end) || " "), text.slice(end)];
  control.closest(".code")?.querySelector(".copy")?.replaceChildren(...parts, " ");
  return offset < 0 ? undefined : [start, end];
}
