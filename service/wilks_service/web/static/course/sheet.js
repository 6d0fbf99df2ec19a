// The questions with their fields. What is typed is saved as a draft, and each answer shows how the server reads it.

import { Problem, json, sending } from "../api.js";
import { make, spelt, whenSettled } from "../dom.js";
import { problemWords } from "../problems.js";
import { asName } from "../rvalues.js";
import { WORK, keep, kept } from "../storage.js";
import { modelWords } from "../vocabulary.js";
import { coded } from "../wording.js";
import { answerField } from "./fields.js";
import { note, pathOf, rowsOf } from "./parts.js";
import { VERDICTS, counted, levelWords, outOf, points } from "./words.js";

export function readingWords({ text, table, problem, doubtful }) {
  if (problem) return problemWords({ ...problem, hint: /[[{]"/.test(problem.hint) ? "" : problem.hint });
  return [make("p", { class: doubtful && "warning" }, "Read as ", ...coded(text)), table.length > 1 && rowsOf(table[0], table.slice(1), "The table as it was read")].filter(Boolean);
}

export const feedbackWords = ({ status, score, max_score, feedback }) =>
  make("p", { class: `feedback ${status}` }, make("strong", {}, `${VERDICTS[status]}: ${outOf(score, max_score)}. `), ...(status === "correct" || status === "unanswered" ? [] : coded(feedback)));

function asked(question, number, assignment, words) {
  const field = answerField(question, words);
  const [reading, feedback] = [make("div", { class: "reading note", "aria-live": "polite" }), make("div")];
  const uses = Object.keys(assignment.datasets).length > 1 && question.datasets.length > 0 && ` · uses ${question.datasets.join(" and ")}`;
  const legend = make("legend", {}, `Question ${number} `, make("span", { class: "note" }, make("code", {}, question.name), ` · ${points(question.points)}`, uses));
  const element = make("fieldset", { class: "question" }, legend, make("p", { class: "prompt" }, ...coded(question.prompt)), note([question.digits && `Keep at least ${counted(question.digits, "significant digit")}.`, levelWords(assignment, question)].filter(Boolean).join(" ")), ...field.nodes, reading, feedback);
  element.querySelector("input, textarea, select").dataset.field = `answers.${question.name}`;
  return { question, field, element, reading, feedback };
}

/** `latest` is the last attempt, if there is one. `onEdit` hears of each change. */
export async function answerSheet(assignment, latest, signal, onEdit) {
  const path = `${pathOf(assignment.id)}/draft`;
  const [draft, vocabulary] = await Promise.all([json(path, { signal, patient: true }), assignment.questions.some(({ kind }) => kind === "model") ? modelWords() : []]);
  const words = () => [...draft.columns.map((name) => ({ name, kind: "column", text: asName(name) })), ...vocabulary];
  const parts = assignment.questions.map((question, at) => asked(question, at + 1, assignment, words));
  const status = make("span", { class: "note", role: "status" });
  // What was put in each field, and how that read. A field that is left alone gives back the very same answer.
  const written = new Map();
  let [marked, unsaved] = [undefined, false];

  const answerOf = ({ question, field }) => (spelt(field.read()) === written.get(question.name).read ? written.get(question.name).value : field.read());
  const answers = () => Object.fromEntries(parts.map((part) => [part.question.name, answerOf(part)]).filter(([, value]) => (value ?? "") !== ""));
  const keepUnsaved = (own) => keep(WORK.answers, { ...kept(WORK.answers), [assignment.id]: own });

  function write(given) {
    for (const { question: { name }, field } of parts) {
      const value = Object.hasOwn(given, name) ? given[name] : undefined;
      field.write(value);
      written.set(name, { value, read: spelt(field.read()) });
    }
  }

  function showReadings(readings) {
    for (const { question: { name }, reading } of parts) {
      const own = Object.hasOwn(readings, name) && readings[name];
      reading.classList.toggle("faulty", Boolean(own?.problem));
      reading.replaceChildren(...(own ? readingWords(own) : []));
    }
  }

  /** Feedback stays only beside the answer that it was given for. */
  function showMarks(grade = marked) {
    const now = ((marked = grade), answers());
    for (const { question: { name }, feedback } of parts) {
      const mark = spelt(now[name] ?? "") === spelt(marked?.answers[name] ?? "") && marked?.questions.find((each) => each.name === name);
      feedback.replaceChildren(mark ? feedbackWords(mark) : "");
    }
  }

  /** Gives how each answer reads. */
  async function save(options = {}) {
    const sent = answers();
    const { readings } = await json(path, { ...sending("PUT", { answers: sent }), ...options });
    if (spelt(sent) === spelt(answers())) {
      [unsaved, status.textContent] = [false, "Draft saved."];
      keepUnsaved(undefined);
      showReadings(readings);
    }
    return readings;
  }

  const failed = (error) => (error instanceof Problem ? (status.textContent = `Your draft is not saved. ${error.message}`) : Promise.reject(error));
  const saveSoon = whenSettled((own) => (unsaved ? save({ signal: AbortSignal.any([own, signal]), patient: true }).catch((error) => signal.aborted || failed(error)) : Promise.resolve()));
  const saveNow = () => unsaved && save({ keepalive: true }).catch(() => {});
  function edited() {
    [unsaved, status.textContent] = [true, "Saving…"];
    keepUnsaved(answers());
    showMarks();
    saveSoon();
    onEdit();
  }

  // The newest comes first: what this tab never got to send, then a draft, or an attempt that was made elsewhere.
  const unsent = kept(WORK.answers)?.[assignment.id];
  const attemptIsNewer = latest && !(new Date(draft.saved_at) > new Date(latest.created_at));
  write(unsent ?? (attemptIsNewer ? latest.answers : draft.answers));
  if (spelt(answers()) === spelt(draft.answers)) showReadings(draft.readings);
  else (unsaved = true), saveSoon();
  for (const { element, reading } of parts) element.addEventListener("input", () => (reading.replaceChildren(), edited()));
  signal.addEventListener("abort", saveNow);
  addEventListener("pagehide", saveNow, { signal });
  return { parts, status, answers, save, showMarks, use: (given) => (write(given), showReadings({}), edited()) };
}
