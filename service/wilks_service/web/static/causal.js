// The workspace's causal question. Its diagram is typed as arrows, and drawn as it is typed.

import { takes } from "./analyses.js";
import { Problem, call, posting } from "./api.js";
import { labelled } from "./controls.js";
import { columnWords } from "./data.js";
import { byId, make, menu, whenSettled } from "./dom.js";
import { codeBox, markToken } from "./editor.js";
import { clearProblems, problemWords } from "./problems.js";
import { changed, onChange, work } from "./workspace.js";

const picture = make("div", { id: "diagram", "aria-live": "polite" });
const variables = () => [...new Set(work.causal.dag.match(/[\p{L}][\p{L}\d._]*/gu))].map((name) => ({ name, kind: "variable" }));

const draw = whenSettled(async (signal) => {
  const { dag, exposure, outcome, effect } = work.causal;
  if (!dag.trim()) return picture.replaceChildren();
  // Roles are drawn once both ends of the question are whole names.
  const named = [exposure, outcome].every((name) => variables().some((variable) => variable.name === name.trim()));
  try {
    const svg = await call("/v1/previews/diagram", { ...posting({ dag, ...(named && { exposure: exposure.trim(), outcome: outcome.trim(), effect }) }), signal });
    const image = make("img", { class: "paper", alt: "The diagram", src: URL.createObjectURL(svg), load: () => URL.revokeObjectURL(image.src) });
    picture.replaceChildren(image);
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    markToken(byId("dag"), error.body.position);
    // The last picture stays while an arrow is half typed.
    picture.replaceChildren(make("div", { class: "reading faulty note" }, ...problemWords(error.body)), picture.querySelector("img") ?? "");
  }
});

function showQuestion() {
  const edited = (field) => (value) => {
    work.causal[field] = value;
    clearProblems(byId("causal"));
    changed();
    showState();
    if (field !== "used") draw();
  };
  const box = (field, label, more = {}, help) => {
    const { element, control } = codeBox({ value: work.causal[field], tall: false, words: variables, input: edited(field), "data-field": `causal.${field}`, ...more });
    return labelled({ label, help }, control, element);
  };
  const arrows = { id: "dag", tall: true, words: columnWords, placeholder: "age -> trees -> birds\nage -> birds" };
  const effects = menu([["total", "total"], ["direct", "direct"]], work.causal.effect, { change: () => edited("effect")(effects.value) });
  const used = make("input", { type: "checkbox", checked: work.causal.used, change: () => edited("used")(used.checked) });
  byId("causal-fields").replaceChildren(
    box("dag", "What causes what", arrows, "An arrow from each cause to its effect. Mark what was not measured as `soil [latent]`."),
    make("div", { class: "fields" }, box("exposure", "Exposure"), box("outcome", "Outcome"), labelled({ label: "Effect" }, effects)),
    labelled({ label: "Judge models by this diagram" }, used),
    picture,
  );
  byId("causal").open = Boolean(work.causal.dag && work.causal.used);
  draw();
}

function showState() {
  const applies = takes("dag") || (takes("causal") && work.causal.used);
  const state = applies ? "in use" : work.causal.used ? "kept, but this analysis takes none" : "kept, and turned off";
  byId("causal-state").textContent = work.causal.dag.trim() ? state : "optional";
  byId("causal").open ||= takes("dag");
}

export function startCausal() {
  onChange([], showQuestion);
  onChange("analysis", showState);
}
