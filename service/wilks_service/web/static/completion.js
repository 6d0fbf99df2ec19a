// Offers the names that begin with the word at the caret. Tab takes the first, and the arrows choose another.

import { make, newId } from "./dom.js";

const MOST_OFFERED = 8;
const WORD = /`[^`\n]*$|[\p{L}.][\p{L}\d._]*$/u;

/** Types as the user would, so that Ctrl-Z undoes it. */
export function typeInto(control, text, start = control.selectionStart, end = control.selectionEnd) {
  control.focus();
  control.setSelectionRange(start, end);
  document.execCommand("insertText", false, text);
}

/** `words` gives [{ name, kind, text, caret }], of which the last two say what to insert and where to go on. */
export function completion(control, words) {
  const list = make("ul", { id: newId(), class: "completion", role: "listbox", "aria-label": "Completions", hidden: true });
  let [offers, chosen, start] = [[], -1, 0];

  function show(found, at = -1) {
    [offers, chosen, list.hidden] = [found, at, !found.length];
    const option = (offer, place) => {
      // The box keeps the focus.
      const pointerdown = (event) => (event.preventDefault(), take(offer));
      const attributes = { id: `${list.id}-${place}`, role: "option", "aria-selected": String(place === at), pointerdown };
      return make("li", attributes, make("code", {}, offer.name), make("small", {}, offer.kind));
    };
    list.replaceChildren(...found.map(option));
    if (at < 0) control.removeAttribute("aria-activedescendant");
    else control.setAttribute("aria-activedescendant", `${list.id}-${at}`);
  }

  function take({ name, text = name, caret = text.length }) {
    const from = start;
    typeInto(control, text, from, control.selectionStart);
    control.setSelectionRange(from + caret, from + caret);
    show([]);
  }

  control.addEventListener("input", (event) => {
    const before = control.value.slice(0, control.selectionStart);
    const inQuotes = before.split("`").length % 2 === 0;
    const [typed = ""] = WORD.exec(inQuotes ? before : before.slice(before.lastIndexOf("`") + 1)) ?? [];
    const word = typed.replace("`", "").toLowerCase();
    start = before.length - typed.length;
    const matches = typed.length > 1 && event.data?.length === 1 ? words().filter(({ name }) => name.toLowerCase().startsWith(word)) : [];
    // A word that is already whole needs nothing, and Tab must then leave the box.
    show(matches.some(({ name, text = name }) => text === typed) ? [] : matches.slice(0, MOST_OFFERED));
  });
  control.addEventListener("keydown", (event) => {
    if (!offers.length || event.ctrlKey || event.metaKey || event.key === "Shift") return;
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const taken = (event.key === "Tab" && !event.shiftKey) || (event.key === "Enter" && chosen >= 0);
    if (move || taken) event.preventDefault();
    if (move) show(offers, chosen < 0 && move < 0 ? offers.length - 1 : (chosen + move + offers.length) % offers.length);
    else if (taken) take(offers[Math.max(chosen, 0)]);
    else show([]);
  });
  for (const kind of ["blur", "click"]) control.addEventListener(kind, () => show([]));
  control.setAttribute("aria-autocomplete", "list");
  control.setAttribute("aria-controls", list.id);
  return list;
}
