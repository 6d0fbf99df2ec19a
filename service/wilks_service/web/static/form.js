// The fields of a request, built from its schema in /openapi.json, so that the page can run any analysis.

import { Problem } from "./api.js";
import { make, prose } from "./dom.js";

const PROMINENT = ["dag", "exposure", "outcome", "criterion", "of", "by", "parameters", "folds", "alpha"];
const SAMPLES = {
  causal: '{"dag": "z -> x -> y; z -> y", "exposure": "x", "outcome": "y"}',
  penalty: '{"price": 2, "alpha": 1}',
  derived: '{"max_kill": "1 / h"}',
  at: '{"columns": {"dbh": [5, 10, 15]}}',
  ranges: '{"a": [0.3, 0.8]}',
  tests: '[["reduced", "full"]]',
  dag: "z -> x -> y; z -> y",
};
// The `at` of predictions is a dataset, and that of means a plain object.
const sampleOf = (field, kind) => (field === "at" && kind.type === "object" ? '{"dbh": [5, 10, 15]}' : SAMPLES[field]);
const CODE = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };

/** Gives the form's `element`, and `read`, which gives the request less its `data`. */
export function buildForm(schema, schemas, values) {
  const forms = (node) =>
    node.$ref ? [schemas[node.$ref.split("/").pop()]] : (node.anyOf ?? node.oneOf)?.flatMap(forms) ?? [node];
  const [plain, folded, readers] = [[], [], {}];
  const families = forms(schemas.Model.properties.family)[0].enum;
  for (const [name, node] of Object.entries(schema.properties)) {
    // Where either is allowed, a list of one serves for `model`.
    if (name === "data" || (name === "model" && schema.properties.models)) continue;
    const kinds = forms(node).filter((kind) => kind.type !== "null");
    let part;
    if (name === "models") part = modelList(values.models ?? [values.model], families);
    else if (kinds.includes(schemas.Model)) part = model(name, name[0].toUpperCase() + name.slice(1), values[name], families);
    else part = option(name, name, node, kinds, values[name]);
    const prominent = ["model", "models", "truth", ...PROMINENT].includes(name) || name in values;
    (prominent ? plain : folded).push(part.element);
    readers[name] = part.read;
  }
  const isModel = (element) => Number(element.matches("fieldset, .models"));
  plain.sort((one, other) => isModel(other) - isModel(one));
  const element = make("div", {}, ...plain, make("details", {}, make("summary", {}, "More options"), ...folded));
  return { element, read: () => given(Object.entries(readers).map(([name, read]) => [name, read()])) };
}

const given = (pairs) => Object.fromEntries(pairs.filter(([, value]) => value !== undefined));

function parsed(control) {
  try {
    return JSON.parse(control.value);
  } catch (error) {
    throw new Problem({ detail: `This is not JSON: ${error.message}.`, field: control.dataset.field });
  }
}

function option(field, label, node, kinds, value) {
  const only = kinds.length === 1 ? kinds[0] : {};
  const choices = only.enum ?? (only.type === "boolean" ? [true, false] : null);
  const types = kinds.map((kind) => kind.type);
  const isList = types.includes("array") && kinds.some((kind) => (kind.items ?? kind.prefixItems?.[0])?.type === "string");
  const usual = ["string", "number", "boolean"].includes(typeof node.default) ? String(node.default) : "";
  const control = choices
    ? make("select", {}, make("option", { value: "" }, usual || "default"), ...choices.filter((c) => String(c) !== usual).map((c) => make("option", {}, c)))
    : make(field in SAMPLES ? "textarea" : "input", { ...CODE, placeholder: sampleOf(field, only) ?? (isList ? "names, with commas" : usual) });
  control.dataset.field = field;
  if (value !== undefined && value !== node.default) control.value = typeof value === "string" ? value : JSON.stringify(value);
  const read = () => {
    const text = control.value.trim();
    if (!text) return undefined;
    if (only.type === "string") return control.value;
    if (/^([[{]|(true|false|[-+.\d][-+.\de]*)$)/.test(text)) return Number.isFinite(Number(text)) ? Number(text) : parsed(control);
    // A comma within brackets, as in poly(x, 2), belongs to the name.
    return isList ? text.split(/,(?![^(]*\))/).map((name) => name.trim()).filter(Boolean) : text;
  };
  const help = node.description ? [make("small", {}, ...prose(node.description))] : [];
  return { element: make("label", {}, label, control, ...help), read };
}

function model(field, legend, value, families) {
  const { formula = "", name, family, ...rest } = typeof value === "string" ? { formula: value } : value ?? {};
  const text = make("textarea", { ...CODE, rows: Math.max(3, formula.split("\n").length), placeholder: "y ~ dpois(lambda = a * x^b)\nlog(a) ~ group\n0 < b < 5" }, formula);
  const sample = '{"frequencies": "count"}';
  const more = make("textarea", { ...CODE, rows: 4, placeholder: sample }, Object.keys(rest).length ? JSON.stringify(rest) : "");
  const named = option("name", "Name", {}, [{ type: "string" }], name);
  const kind = option("family", "Family, for a GLM", {}, [{ type: "string", enum: families }], family);
  const fold = make("details", {}, make("summary", {}, "Other fields"), make("label", {}, "As JSON", more));
  fold.open = more.value !== "";
  const title = make("legend");
  const element = make("fieldset", {}, title, make("label", {}, "Formula", text), make("div", { class: "fields" }, named.element, kind.element), fold);
  const place = (path, words) => {
    title.textContent = words;
    const controls = { formula: text, name: named.element.lastChild, family: kind.element.lastChild };
    for (const [part, control] of Object.entries(controls)) control.dataset.field = `${path}.${part}`;
    more.dataset.field = path;
  };
  place(field, legend);
  const read = () => {
    if (!text.value.trim() && !more.value.trim()) return undefined;
    const typed = given([["name", named.read()], ["formula", text.value.trim() ? text.value : undefined], ["family", kind.read()]]);
    return { ...typed, ...(more.value.trim() ? parsed(more) : {}) };
  };
  return { element, read, place, focus: () => text.focus() };
}

function modelList(values, families) {
  let rows = [];
  const add = make("button", { type: "button", class: "quiet" }, "Add a model");
  const element = make("div", { class: "models" }, add);
  const number = (order) => order.forEach((row, at) => row.place(`models[${at}]`, `Model ${rows.indexOf(row) + 1}`));
  const append = (value) => {
    const [row, remove] = [model("", "", value, families), make("button", { type: "button", class: "quiet" }, "Remove")];
    remove.addEventListener("click", () => {
      number((rows = rows.filter((other) => other !== row)));
      row.element.remove();
      add.focus();
    });
    row.element.append(remove);
    add.before(row.element);
    number((rows = [...rows, row]));
    return row;
  };
  [...values, ...(values.length === 1 && !values[0] ? [undefined] : [])].forEach(append);
  add.addEventListener("click", () => append().focus());
  const read = () => {
    // Empty rows are not sent, and a problem's field counts those that are.
    const filled = rows.filter((row) => row.read());
    number([...filled, ...rows.filter((row) => !filled.includes(row))]);
    return filled.length ? filled.map((row) => row.read()) : undefined;
  };
  return { element, read };
}
