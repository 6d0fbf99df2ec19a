// An instructor's changes to assignments that are not saved yet. They last through the trip to the workbench, and a reload.

import { json } from "../api.js";
import { spelt } from "../dom.js";
import { WORK, keep, kept } from "../storage.js";
import { pathOf } from "./parts.js";

/** By the assignment's id, or "new". Each has its `definition`, the `base` that it began from, and that one's `revision`. */
let edits;
const all = () => (edits ??= kept(WORK.edits) ?? {});

export const changesOf = ({ base, definition }) =>
  Object.fromEntries(Object.keys({ ...base, ...definition }).filter((name) => spelt(base[name] ?? null) !== spelt(definition[name] ?? null)).map((name) => [name, definition[name] ?? null]));

export const hasEdits = (id) => Object.hasOwn(all(), id) && Object.keys(changesOf(all()[id])).length > 0;
export const keepEdits = () => keep(WORK.edits, Object.fromEntries(Object.entries(all()).filter(([id]) => hasEdits(id))));

export function dropEdit(id) {
  delete all()[id];
  keepEdits();
}

/**
 * Its `dataId` is that of the assignment's data, by which the same data is known under another reference. `picked` says
 * what each question that was chosen since the last save asks for, and `accepts` is the saved key in words.
 */
export async function editOf(id, signal) {
  if (hasEdits(id)) return all()[id];
  const blank = { definition: { title: "", questions: [] }, datasets: {}, accepts: {} };
  const { definition, revision, datasets, accepts } = id === "new" ? blank : await json(`${pathOf(id)}/key`, { signal, patient: true });
  return (all()[id] = { id, definition, base: structuredClone(definition), revision, accepts, dataId: definition.data && datasets.data, picked: {} });
}

/** A name that no question has had, since answers are paired with questions by name. */
function freshName({ base, definition }) {
  const numbers = [...base.questions, ...definition.questions].map(({ name }) => Number(/^q(\d{1,6})$/.exec(name)?.[1] ?? 0));
  return `q${Math.max(definition.questions.length, ...numbers) + 1}`;
}

/** Adds a question, or puts it in the place of the one named `replacing`. The first to have data gives the assignment's. */
export function putQuestion(edit, question, dataId, about, replacing) {
  const { definition } = edit;
  const at = definition.questions.findIndex(({ name }) => name === replacing);
  const isAlone = definition.questions.every(({ name, request }) => name === replacing || request.data);
  if (question.request.data && isAlone && (edit.id === "new" || !definition.data)) [definition.data, edit.dataId] = [question.request.data, dataId];
  const { data, ...request } = question.request;
  const { name = freshName(edit), answer, tolerance, partial_credit, slip_credit } = definition.questions[at] ?? {};
  // A margin that suits one figure may not suit another.
  const whole = { name, partial_credit, slip_credit, tolerance: answer === question.answer ? tolerance : undefined, ...question, request: dataId === edit.dataId ? request : question.request };
  definition.questions.splice(at < 0 ? Infinity : at, at < 0 ? 0 : 1, whole);
  edit.picked[name] = about;
  keepEdits();
  return definition.questions.indexOf(whole) + 1;
}

// Where the browser gives the page no storage, leaving it would lose them.
addEventListener("beforeunload", (event) => edits && Object.keys(edits).some(hasEdits) && !kept(WORK.edits) && parent !== window && event.preventDefault());
