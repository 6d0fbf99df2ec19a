// The choice of analysis, and its options. Each analysis keeps its own.

import { analyses, optionFields, writtenModels } from "./analyses.js";
import { labelled, optionControl } from "./controls.js";
import { columnWords } from "./data.js";
import { byId, make, menu } from "./dom.js";
import { admits } from "./fields.js";
import { parameterWords } from "./models.js";
import { clearProblems } from "./problems.js";
import { PROMINENT, TITLES, titleOf, wordsFor } from "./wording.js";
import { changed, onChange, optionsOf, work } from "./workspace.js";

const words = () => [...parameterWords(), ...columnWords()];

function edited() {
  clearProblems(byId("options"));
  changed();
}

/** An option that is itself a model is one of the workspace's. */
function modelMenu(path, node, typed, label) {
  const choices = writtenModels().map(({ id, name, text }) => [id, name || text.split("\n")[0]]);
  const control = menu([["", "none"], ...choices], typed[path] ?? "", { change: () => ((typed[path] = control.value), edited()), "data-field": path });
  return labelled({ label, name: path, help: node.description }, control);
}

function showOptions() {
  const { analysis } = work;
  const [typed, plain, folded, parts] = [optionsOf(analysis), [], [], new Map()];
  const isSet = (name) => Object.entries(typed).some(([path, value]) => path.split(".")[0] === name && value);
  for (const [path, node] of optionFields(analysis)) {
    const [name, part] = path.split(".");
    const about = wordsFor(part ?? name, analysis);
    const control = admits(node, "Model") ? modelMenu(path, node, typed, about.label) : optionControl({ path, node, typed, edited, words, ...about });
    const place = PROMINENT.has(name) || isSet(name) ? plain : folded;
    if (part && !parts.has(name)) place.push(parts.set(name, make("fieldset", {}, make("legend", {}, wordsFor(name).label))).get(name));
    if (part) parts.get(name).append(control);
    else place.push(control);
  }
  byId("analysis").value = analysis;
  byId("to-analysis").textContent = analyses.get(analysis).title;
  byId("about").textContent = `${analyses.get(analysis).summary}.`;
  byId("options").replaceChildren(...plain, folded.length ? make("details", {}, make("summary", {}, "More options"), ...folded) : "");
}

export function startOptions() {
  const others = [...analyses.keys()].filter((name) => !titleOf(name));
  for (const [label, names] of [...Object.entries(TITLES).map(([group, own]) => [group, Object.keys(own)]), ["Others", others]]) {
    const options = names.filter((name) => analyses.has(name)).map((value) => make("option", { value }, analyses.get(value).title));
    if (options.length) byId("analysis").append(make("optgroup", { label }, ...options));
  }
  byId("analysis").addEventListener("change", ({ target }) => {
    work.analysis = target.value;
    clearProblems();
    changed("analysis");
  });
  byId("to-analysis").addEventListener("click", () => {
    byId("analysis").closest("section").scrollIntoView();
    byId("analysis").focus();
  });
  onChange("analysis", showOptions);
  onChange("models", () => optionFields(work.analysis).some(([, node]) => admits(node, "Model")) && showOptions());
}
