// The analyses that the server offers; the request that the workspace stands for; and the way back from a request.

import { Problem, call, json, posting, upload } from "./api.js";
import { admits, codecOf, formsOf, tableText, useSchemas } from "./fields.js";
import { names } from "./rvalues.js";
import { titleOf } from "./wording.js";
import { newModel, optionsOf, work } from "./workspace.js";

/** By name: `title`, `summary`, `fields`, `required`, `example`, and for code the clients' `function` and its `first` field. */
export const analyses = new Map();
export const reading = { fields: {} };
const QUESTION = ["dag", "exposure", "outcome", "effect"];
const OF_THE_WORKSPACE = new Set(["data", "subset", "model", "models", "truth", "causal", ...QUESTION]);

export async function loadAnalyses() {
  const { paths, components } = await json("/openapi.json", { patient: true });
  useSchemas(components.schemas);
  for (const [path, { post }] of Object.entries(paths)) {
    if (!post?.["x-client"]) continue;
    const [name, { schema, example }] = [path.split("/").pop(), post.requestBody.content["application/json"]];
    const [{ properties: fields, required = [] }] = formsOf(schema);
    analyses.set(name, { ...post["x-client"], title: titleOf(name) ?? post.summary, summary: post.summary, fields, required, example });
  }
  for (const { name, schema } of paths["/v1/datasets"].post.parameters) if (name !== "name") reading.fields[name] = schema;
}

export const takes = (field, analysis = work.analysis) => field in analyses.get(analysis).fields;

/** An analysis's own options, each as [its path, its schema]. One that is an object, as a penalty is, gives its parts. */
export function optionFields(analysis) {
  const own = Object.entries(analyses.get(analysis).fields).filter(([name]) => !OF_THE_WORKSPACE.has(name));
  return own.flatMap(([name, node]) => {
    const [form, ...others] = formsOf(node);
    return form.properties && !others.length ? Object.entries(form.properties).map(([part, inner]) => [`${name}.${part}`, inner]) : [[name, node]];
  });
}

export const isStan = (text) => /^\s*(parameters|model)\s*\{/m.test(text);
export const writtenModels = () => work.models.filter(({ text }) => text.trim());
export const role = () => (takes("truth") ? "truth" : "chosen");
export const chosenModel = () => writtenModels().find(({ id }) => id === work[role()]) ?? writtenModels()[0];
export const usesSeveral = () => takes("models") && (!takes("model") || work.averaged);

export function modelFields({ name, text }) {
  return { ...(name.trim() ? { name: name.trim() } : {}), [isStan(text) ? "stan" : "formula"]: text };
}

/** Gives the `request`; and `places`, which says whose control each model's field is. */
export function workspaceRequest() {
  const { analysis, data, subset } = work;
  const [request, places] = [{}, {}];
  const placed = (field, model) => ((places[field] = `model-${model.id}`), modelFields(model));
  if (data) request.data = data.reference;
  else if (analyses.get(analysis).required.includes("data")) throw new Problem({ detail: "Choose some data first.", field: "data" });
  if (data && subset.trim()) request.subset = subset;
  const used = writtenModels().filter((model) => model.used);
  const several = usesSeveral();
  const one = takes("truth") ? "truth" : takes("model") && !several ? "model" : undefined;
  if ((one || several) && !(one ? writtenModels() : used).length) {
    throw new Problem({ detail: writtenModels().length ? "Tick the models to use." : "Write a model first.", field: `model-${work.models[0].id}` });
  }
  if (one) request[one] = placed(one, chosenModel());
  if (several) request.models = used.map((model, at) => placed(`models[${at}]`, model));
  const question = Object.fromEntries(QUESTION.map((name) => [name, work.causal[name].trim()]).filter(([, value]) => value));
  if (takes("dag") && !question.dag) throw new Problem({ detail: "Type the diagram's arrows first.", field: "causal.dag" });
  for (const name of takes("dag") ? QUESTION : []) {
    // A diagram on its own may be asked about several exposures.
    const listed = name === "exposure" || name === "outcome" ? names(question[name] ?? "") : [];
    if (question[name]) request[name] = listed.length > 1 ? listed : question[name];
    places[name] = `causal.${name}`;
  }
  if (takes("causal") && question.dag && work.causal.used) request.causal = question;
  for (const [path, node] of optionFields(analysis)) {
    const [typed, [name, part]] = [optionsOf(analysis)[path], path.split(".")];
    const model = admits(node, "Model") && writtenModels().find(({ id }) => id === typed);
    const value = model ? placed(path, model) : admits(node, "Model") ? undefined : optionValue(path, node, typed);
    if (value !== undefined) request[name] = part ? { ...request[name], [part]: value } : value;
  }
  return { request, places };
}

/** What is typed is text; or for a table, its `text` and, once it has been uploaded, its `id` and any `name`. */
export function optionValue(path, node, typed) {
  try {
    if (admits(node, "InlineData")) return typed?.id ?? (typed?.text?.trim() ? tableText.read(typed.text) : undefined);
    return typed?.trim() ? codecOf(node).read(typed) : undefined;
  } catch (error) {
    if (error instanceof Problem) error.body.field = path;
    throw error;
  }
}

/** The workspace's entry for a request's `data`. */
export async function describedData(reference) {
  if (!reference) return null;
  if (typeof reference === "string") {
    const summary = await json(`/v1/datasets/${encodeURIComponent(reference)}`);
    return { reference, name: summary.name ?? "An upload", summary };
  }
  const { example, csv, columns, records, levels, ...options } = reference;
  if (example) {
    const [examples, file] = await Promise.all([json("/v1/examples"), call(`/v1/examples/${encodeURIComponent(example)}`)]);
    const { credit } = examples.find(({ name }) => name === example);
    return { reference, name: example, credit, summary: await upload(file, { name: example }) };
  }
  const query = Object.entries({ ...options, name: "Typed data" }).flatMap(([name, value]) => [value ?? []].flat().map((each) => [name, each]));
  const summary = await upload(csv ?? JSON.stringify({ columns, records, levels }), query);
  return { reference: csv && levels ? reference : summary.id, name: "Typed data", summary };
}

/** Models as the workspace holds them. One that came with fields of JSON gets them as lines of its text. */
export async function modelsAsText(models) {
  const given = models.map((model) => (typeof model === "string" ? { formula: model } : model));
  const formulas = given.filter(({ formula }) => formula);
  const previews = formulas.length ? await json("/v1/previews/models", posting({ models: formulas })) : [];
  return given.map((model) => {
    const { name, formula, stan, ...others } = model;
    const preview = previews[formulas.indexOf(model)];
    const text = stan ?? (Object.keys(others).length ? (preview.text ?? formula) : formula);
    return { text, name: name ?? "", called: preview?.name ?? name ?? "stan" };
  });
}

/** A request's options as they would be typed. `idOf` gives the workspace's model for an option that is one. */
export async function typedOptions(analysis, request, idOf) {
  const options = {};
  for (const [path, node] of optionFields(analysis)) {
    const value = path.split(".").reduce((holder, name) => holder?.[name], request);
    if (value == null) continue;
    if (admits(node, "Model")) options[path] = idOf(path);
    else if (!admits(node, "InlineData")) options[path] = codecOf(node).write(value);
    else if (typeof value === "string" || value.example) options[path] = (({ summary, name }) => ({ id: summary.id, name }))(await describedData(value));
    else options[path] = { text: tableText.write(value) };
  }
  return options;
}

export function typedQuestion(question) {
  const typed = Object.fromEntries(QUESTION.map((name) => [name, [question[name] ?? ""].flat().join(", ")]));
  return { ...typed, effect: typed.effect.toLowerCase() || "total", used: true };
}

/** A change that makes the workspace stand for this request. What the analysis does not take stays as it is. */
export async function adoption(analysis, request) {
  const lone = ["model", "truth", "select"].filter((field) => request[field]);
  const [data, texts] = await Promise.all([describedData(request.data), modelsAsText([...lone.map((field) => request[field]), ...(request.models ?? [])])]);
  const models = texts.map(({ text, name }, at) => ({ ...newModel(text, name), used: at >= lone.length || !takes("truth", analysis) }));
  const options = await typedOptions(analysis, request, (path) => models[lone.indexOf(path)].id);
  const question = takes("dag", analysis) ? request : request.causal;
  return () => {
    Object.assign(work, { analysis, data, typed: "", subset: request.subset ?? "" }, models.length && { models, chosen: models[0].id, truth: models[0].id });
    [work.options[analysis], work.averaged] = [options, takes("model") && Boolean(request.models)];
    if (question) work.causal = typedQuestion(question);
    else work.causal.used &&= !work.causal.dag;
  };
}
