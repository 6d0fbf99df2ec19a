// The data, the models, the causal question and each analysis's options, all as they were typed.

import { WORK, keep, kept } from "./storage.js";

const MOST_UNDONE = 10;

export const newModel = (text = "", name = "") => ({ id: Math.random().toString(36).slice(2), name, text, used: true });

const blank = () => ({
  data: null, // Its `reference` for a request, its `name`, any `credit`, the server's `summary`, and the text if it was `typed`.
  typed: "",
  subset: "",
  models: [newModel()],
  chosen: null, // The id of the model for an analysis that takes one.
  truth: null, // That of the model from which a simulation draws.
  averaged: false, // Whether an analysis that takes one model or several gets the ticked ones.
  causal: { dag: "", exposure: "", outcome: "", effect: "total", used: true },
  analysis: "fits",
  options: {},
  stands: null, // A job, and the request that the workspace gave when it was made to stand for that job.
});

export const work = blank();
export const steps = { undo: [], redo: [] };
const changes = new EventTarget();

/** The kinds are "any", for every change; "data", "models" and "analysis"; and "whole", which implies all of them. */
export function onChange(kinds, action) {
  for (const kind of new Set([kinds, "whole"].flat())) changes.addEventListener(kind, () => action());
}

export function changed(kind) {
  keep(WORK.space, { work, steps });
  for (const each of kind === "whole" ? [kind] : [kind, "any"]) if (each) changes.dispatchEvent(new Event(each));
}

export const isBlank = () => !work.data && !work.typed && !work.causal.dag && work.models.every(({ text }) => !text.trim());

/** Whether data has been typed since it was last read. */
export const hasUnreadData = () => work.typed.trim() !== "" && work.typed !== work.data?.typed;

export const optionsOf = (analysis) => (work.options[analysis] ??= {});

export const columnNames = () => work.data?.summary?.columns.map(({ name }) => name) ?? [];

/** Changes the workspace in a way that can be undone. Says whether there was anything to lose. */
export function replaceWork(change) {
  const matters = !isBlank();
  if (matters) [steps.undo, steps.redo] = [[...steps.undo, structuredClone(work)].slice(-MOST_UNDONE), []];
  change();
  changed("whole");
  return matters;
}

/** `way` is "undo" or "redo". Each keeps what it leaves, for the other. */
export function step(way) {
  steps[way === "undo" ? "redo" : "undo"].push(structuredClone(work));
  Object.assign(work, steps[way].pop());
  changed("whole");
}

export function openWorkspace() {
  const stored = kept(WORK.space);
  Object.assign(work, stored?.work);
  Object.assign(steps, stored?.steps);
  // It is not stored again, since another tab may have stored newer work.
  changes.dispatchEvent(new Event("whole"));
}
