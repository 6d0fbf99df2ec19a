// The workspace's models: a box of text for each, which is read as it is typed.

import { chosenModel, isStan, modelFields, role, takes, usesSeveral, writtenModels } from "./analyses.js";
import { Problem, json, posting } from "./api.js";
import { columnWords } from "./data.js";
import { button, byId, make, whenSettled } from "./dom.js";
import { codeBox, markToken } from "./editor.js";
import { startPatterns } from "./patterns.js";
import { clearProblems, problemWords } from "./problems.js";
import { modelWords } from "./vocabulary.js";
import { changed, columnNames, newModel, onChange, replaceWork, work } from "./workspace.js";

let vocabulary = [];
const [cards, readings] = [new Map(), new Map()];

/** The parameters and named quantities of the models as they last read. */
export const parameterWords = () =>
  [...new Set([...readings.values()].flatMap((each) => [...each.parameters, ...each.quantities]))].map((name) => ({ name, kind: "parameter" }));

function card(model, number) {
  const edited = (field) => (value) => {
    model[field] = value;
    clearProblems(element);
    changed("models");
  };
  const words = () => [...columnWords(), ...parameterWords(), ...vocabulary];
  const placeholder = number === 1 ? "y ~ dpois(lambda = a * x^b)\nlog(a) ~ group" : "";
  const reading = make("div", { class: "reading note", id: `reading-${model.id}`, "aria-live": "polite" });
  const box = codeBox({ value: model.text, words, input: edited("text"), placeholder, "aria-label": `Model ${number}`, "aria-describedby": reading.id, "data-field": `model-${model.id}` });
  const name = make("input", { class: "name", "aria-label": `Name of model ${number}`, placeholder: "Name", value: model.name, input: () => edited("name")(name.value) });
  const choose = () => ((work[role()] = model.id), changed());
  const one = make("input", { type: "radio", name: "chosen", change: choose, "aria-label": `${takes("truth") ? "The truth is" : "Use only"} model ${number}` });
  const among = make("input", { type: "checkbox", checked: model.used, change: () => ((model.used = among.checked), changed()), "aria-label": `Use model ${number}` });
  const remove = button("Remove", () => removeModel(model), { class: "link", "aria-label": `Remove model ${number}` });
  const several = work.models.length > 1;
  const roles = takes("truth")
    ? [make("label", {}, one, "Truth"), make("label", {}, among, "Refit")]
    : [(several || !model.used) && usesSeveral() && among, several && takes("model") && !usesSeveral() && one];
  const element = make("div", { class: "model" }, make("div", { class: "line" }, ...roles, name, remove), box.element, reading);
  element.addEventListener("focusin", () => (lastBox = box.control));
  return { element, control: box.control, name, one, reading };
}

let lastBox;

function showModels() {
  cards.clear();
  work.models.forEach((model, at) => cards.set(model.id, card(model, at + 1)));
  byId("models").replaceChildren(...[...cards.values()].map(({ element }) => element));
  showChoice();
  showReadings();
}

function showChoice() {
  const [several, none] = [work.models.length > 1, !takes("model") && !takes("models")];
  for (const [id, { one }] of cards) one.checked = id === chosenModel()?.id;
  const note = takes("truth") ? "Data are drawn from the truth, and the others are fitted to them." : usesSeveral() ? "The ticked models are used." : "This analysis uses the one that is marked.";
  byId("averaging").hidden = !(takes("model") && takes("models") && (several || work.averaged));
  byId("averaged").checked = work.averaged;
  byId("models-note").textContent = none ? "This analysis uses no model. Yours are kept." : several || takes("truth") ? note : "";
}

function showReadings() {
  for (const [id, { control, name, reading }] of cards) {
    const { problem, distribution, parameters = [], name: called } = readings.get(id) ?? {};
    if (!control.ariaInvalid) markToken(control, problem?.position);
    name.placeholder = called ?? "Name";
    reading.classList.toggle("faulty", Boolean(problem));
    const facts = [distribution, parameters.length && `parameters ${parameters.join(", ")}`].filter(Boolean).join(" · ");
    reading.replaceChildren(...(problem ? problemWords(problem) : [facts]));
  }
}

const readModels = whenSettled(async (signal) => {
  const models = writtenModels().filter(({ text }) => !isStan(text));
  // The response of a simulation need not be in its data.
  const columns = work.data && !takes("truth") ? columnNames() : undefined;
  const asked = { ...posting({ models: models.map(modelFields), columns }), signal };
  // If they cannot be read now, Run will say why.
  const found = models.length ? await json("/v1/previews/models", asked).catch((error) => (error instanceof Problem ? [] : Promise.reject(error))) : [];
  readings.clear();
  found.forEach((reading, at) => readings.set(models[at].id, reading));
  showReadings();
});

function addModel(text = "") {
  const model = newModel(text);
  work.models.push(model);
  work.chosen = model.id;
  showModels();
  changed("models");
  cards.get(model.id).control.focus();
}

function removeModel(model) {
  const rest = work.models.filter((other) => other !== model);
  replaceWork(() => (work.models = rest.length ? rest : [newModel()]));
  byId("add-model").focus();
}

export async function startModels() {
  vocabulary = await modelWords();
  onChange("analysis", showModels);
  onChange(["models", "data", "analysis"], readModels);
  onChange("models", showChoice);
  byId("averaged").addEventListener("change", ({ target }) => ((work.averaged = target.checked), showModels(), changed()));
  byId("add-model").addEventListener("click", () => addModel());
  startPatterns(() => (lastBox?.isConnected ? lastBox : [...cards.values()].at(-1).control), addModel);
}
