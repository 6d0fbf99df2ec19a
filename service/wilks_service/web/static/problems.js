// Shows a problem beside the control at fault, with the offending token marked and selected.

import { Problem } from "./api.js";
import { make } from "./dom.js";
import { markToken } from "./editor.js";
import { hintOf, prose } from "./wording.js";

export function clearProblems(within = document) {
  within.querySelectorAll(".problem[role=alert]").forEach((box) => box.remove());
  for (const control of within.querySelectorAll("[aria-invalid]")) {
    control.removeAttribute("aria-invalid");
    control.removeAttribute("aria-errormessage");
  }
}

/** With `quoted`, the text at fault is shown too. */
export function problemWords(body, quoted = false) {
  const [{ position: at }, hint] = [body, hintOf(body)];
  const cut = (from, to) => [...at.text].slice(from, to).join("");
  const quotation = quoted && at && make("pre", {}, cut(0, at.start), make("mark", {}, cut(at.start, at.end) || " "), cut(at.end));
  return [quotation || "", make("p", {}, ...prose(body.detail), " ", ...prose(hint ?? ""))];
}

/** `fallback` is what it goes after if it names no control. `places` gives the control of a request's field. */
export function showProblem(error, fallback, places = {}) {
  if (!(error instanceof Problem)) throw error;
  clearProblems();
  const control = controlOf(error.body.field ?? "", places);
  const ends = control && "value" in control ? markToken(control, error.body.position) : undefined;
  const box = make("div", { class: "problem", role: "alert", id: "problem" }, ...problemWords(error.body, !ends));
  ((control ?? fallback).closest(".code, .line") ?? control ?? fallback).after(box);
  for (let fold = box.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  control?.setAttribute("aria-invalid", "true");
  control?.setAttribute("aria-errormessage", "problem");
  control?.focus({ preventScroll: true });
  if (ends) control.setSelectionRange(...ends);
  box.scrollIntoView({ block: "center" });
}

const leads = (outer, inner) => inner === outer || inner.startsWith(`${outer}.`) || inner.startsWith(`${outer}[`);

/** The control whose field is the longest that leads to this one; or else the first inside it. */
function controlOf(field, places) {
  const wanted = places[Object.keys(places).find((place) => leads(place, field))] ?? field;
  const controls = [...document.querySelectorAll("main:not([hidden]) [data-field]")];
  const holders = controls.filter((control) => leads(control.dataset.field, wanted));
  holders.sort((one, other) => other.dataset.field.length - one.dataset.field.length);
  return holders[0] ?? controls.find((control) => leads(wanted, control.dataset.field));
}
