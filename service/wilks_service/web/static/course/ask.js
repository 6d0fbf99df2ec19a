// Turns a result of the workbench into a question: the instructor picks what to ask for, and writes the prompt.

import { describedData } from "../analyses.js";
import { Problem, json } from "../api.js";
import { button, make, menu } from "../dom.js";
import { editOf, putQuestion } from "./edits.js";
import { currentErrand, setErrand, showErrand } from "./errand.js";
import { attempt, card, checkbox, field, form, go, isInstructor, line, note, tick } from "./parts.js";
import { KINDS } from "./words.js";

/** A menu of things by their labels. `rest` gives, for the chosen one, more `nodes` and the `chosen` question. */
function choice(label, things, nameOf, isFirst, rest) {
  const [holder, control] = [make("div", { class: "choice" }), menu(things.map((thing, at) => [at, nameOf(thing)]), things.findIndex(isFirst))];
  let inner;
  const show = () => holder.replaceChildren(...(inner = rest(things[control.value])).nodes);
  control.addEventListener("input", show);
  show();
  return { nodes: [things.length > 1 ? field(label, control) : "", holder], chosen: () => inner.chosen() };
}

function single({ label, answer, kind, value, choices }, of, old) {
  const shown = checkbox(old?.answer !== answer || old.choices);
  return {
    nodes: [make("p", { class: "whole" }, `${[of, label].filter(Boolean).join(": ")} is `, make("code", {}, value)), choices ? make("div", { class: "whole" }, tick("Show students the choices", shown)) : ""],
    chosen: () => ({ answer, kind, choices: (shown.checked && choices) || undefined, about: [of, label].filter(Boolean).join(": ") }),
  };
}

function rowsOfTable({ title, answer, columns, row_names }, old) {
  const ticks = (legend, pairs, isTicked) => {
    const boxes = pairs.map(([name], at) => checkbox(isTicked(name, at)));
    const element = make("fieldset", { class: "whole" }, make("legend", {}, legend), make("div", { class: "ticks" }, ...boxes.map((box, at) => tick(pairs[at][1], box))));
    return { element, ticked: () => pairs.filter((_, at) => boxes[at].checked).map(([name]) => name) };
  };
  const before = old?.answer === answer ? old : {};
  const usual = before.columns ?? [Object.hasOwn(columns, "aic") ? "aic" : Object.keys(columns)[0]];
  const rows = ticks("Rows", row_names.map((name) => [name, name]), (name, at) => before.rows?.includes(name) ?? at < 12);
  const figures = ticks("Columns", Object.entries(columns), (name) => usual.includes(name));
  const chosen = () => {
    if (!rows.ticked().length || !figures.ticked().length) throw new Problem({ detail: "Tick at least one row and one column." });
    return { answer, kind: "table", rows: rows.ticked(), columns: figures.ticked(), about: `${title}: ${figures.ticked().map((name) => columns[name]).join(", ")}` };
  };
  return { nodes: [rows.element, figures.element, make("p", { class: "note whole" }, "Students see the names of these rows.")], chosen };
}

/** The menus begin at the answer of the `old` question, if there is one and this result has it. */
function picker({ tables, others }, old) {
  const isOld = (askable) => askable?.answer === old?.answer && askable?.kind === (old?.kind ?? askable?.kind) && Boolean(old);
  const [hasNumber, hasInterval] = [(row) => row.numbers.some(isOld), (row) => isOld(row.interval)];
  const labelOf = ({ label }) => label;
  const from = (label, among, holds, rest) => among.length > 0 && { label, holds: among.some(holds), rest: () => choice("From", among, ({ title }) => title, holds, rest) };
  const inRows = (label, among, holds, rest) =>
    from(label, among, ({ rows }) => rows.some(holds), (table) => choice("Row", table.rows, labelOf, holds, (row) => rest(row, table.answer && row.label)));
  const withIntervals = tables.map((table) => ({ ...table, rows: table.rows.filter(({ interval }) => interval) })).filter(({ rows }) => rows.length);
  const kinds = [
    inRows(KINDS.number, tables, hasNumber, (row, of) => choice("Figure", row.numbers, labelOf, isOld, (number) => single(number, of))),
    inRows(KINDS.interval, withIntervals, hasInterval, (row, of) => single(row.interval, of)),
    from(KINDS.table, tables.filter(({ row_names }) => row_names.length), ({ answer }) => answer === old?.answer, (table) => rowsOfTable(table, old)),
    ...others.map((other) => ({ label: other.label, holds: isOld(other), rest: () => single(other, "", old) })),
  ].filter(Boolean);
  if (!kinds.length) throw new Problem({ detail: "This result has nothing that a question could ask for." });
  return choice("Ask for", kinds, labelOf, ({ holds }) => holds, ({ rest }) => rest());
}

async function panel(job, request, close) {
  const { asking, replacing } = currentErrand() ?? {};
  const [askables, assignments, data] = await Promise.all([json(`/v1/jobs/${job.id}/askables`), json("/v1/assignments?limit=1000"), describedData(request.data)]);
  const old = replacing && (await editOf(asking)).definition.questions.find(({ name }) => name === replacing);
  const usable = assignments.filter(({ id, status, archived }) => status === "succeeded" && (!archived || id === asking));
  const target = menu([["new", "The new assignment"], ...usable.map(({ id, title }) => [id, title])], asking ?? "new");
  const [picked, said] = [picker(askables, old), make("p", { class: "note", role: "status" })];
  const prompt = make("textarea", { rows: 3, required: true, maxlength: 10_000 }, old?.prompt);
  const points = make("input", { type: "number", min: 0, max: 10_000, step: "any", required: true, value: old?.points ?? 1 });
  async function add() {
    const [edit, { about, ...chosen }] = [await editOf(target.value), picked.chosen()];
    // The key then has the very numbers that were seen.
    const seeded = job.result.seed == null ? request : { ...request, seed: job.result.seed };
    const question = { prompt: prompt.value.trim(), points: Number(points.value), analysis: job.analysis, request: seeded, ...chosen };
    const number = putQuestion(edit, question, data?.summary.id, about, old?.name);
    const [page, title] = [`assignments/${edit.id}${edit.id === "new" ? "" : "/edit"}`, edit.definition.title || "New assignment"];
    setErrand({ page, title, asking: edit.id });
    if (old) return go(page, `Question ${number} is changed, and not saved yet.`);
    showErrand();
    prompt.value = "";
    said.replaceChildren(`Added as question ${number}. Ask another, or `, make("a", { href: `#/${page}` }, "go to the assignment"), " to save it.");
  }
  const help = "Students see only this, so say which model and which figure you mean. Text in backquotes is set as code.";
  return card(old ? "Choose the question's new answer" : "Set students a question on this", form(add,
    make("div", { class: "fields picker" }, ...picked.nodes),
    field("Prompt", prompt, help),
    make("div", { class: "fields" }, field("Points", points), !old && field("Add it to", target)),
    line(make("button", {}, old ? "Use this answer" : "Add the question"), button("Close", close)),
    said,
  ), job.result.warnings.length > 0 && note("The result has warnings, below. Read them before you set it."));
}

export function askAbout(job, request) {
  if (!isInstructor()) return "";
  const holder = make("div", { class: "ask" });
  const close = () => (holder.replaceChildren(line(opener)), opener.focus());
  const open = () => attempt(opener, async () => (holder.replaceChildren(await panel(job, request, close)), holder.querySelector("select, textarea").focus()));
  const opener = button("Set students a question on this", open, { class: currentErrand()?.asking ? "chip" : "link" });
  holder.append(line(opener));
  if (currentErrand()?.replacing) open();
  return holder;
}
