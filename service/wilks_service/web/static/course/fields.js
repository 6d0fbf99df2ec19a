// The controls for each kind of answer. Each gives its `nodes`, and can `read` and `write` its value.

import { labelled } from "../controls.js";
import { button, make, menu } from "../dom.js";
import { codeBox } from "../editor.js";
import { checkbox, line, note, rowsOf, tick } from "./parts.js";
import { answerText } from "./words.js";

const isRecord = (value) => value?.constructor === Object;

/** It takes several lines, since a box of one would run R's output together. */
function box(label, attributes) {
  const { element, control } = codeBox({ input: () => {}, ...attributes });
  const write = (value) => ((control.value = answerText(value)), control.dispatchEvent(new Event("input")));
  // The spaces before a pasted table's header line its columns up.
  const read = () => (control.value.trim().includes("\n") ? control.value.trimEnd() : control.value.trim());
  return { nodes: [labelled({ label }, control, element)], read, write };
}

function interval() {
  const ends = [box("Lower limit"), box("Upper limit")];
  return {
    nodes: [make("div", { class: "fields" }, ...ends.flatMap((end) => end.nodes)), note("Or paste what R prints into the first box. Write Inf where there is no limit.")],
    read: () => (ends[1].read() ? ends.map((end) => end.read()) : ends[0].read()),
    write: (value) => ends.forEach((end, at) => end.write(Array.isArray(value) && value.length === 2 ? (value[at] ?? "Inf") : at ? "" : value)),
  };
}

function name({ choices }) {
  if (!choices) return box("Name");
  const control = menu([["", "Choose one"], ...choices.map((choice) => [choice, choice])], "");
  const write = (value) => {
    const text = answerText(value);
    if (![...control.options].some((option) => option.value === text)) control.append(make("option", { value: text }, text));
    control.value = text;
  };
  return { nodes: [labelled({ label: "Name" }, control)], read: () => control.value, write };
}

function terms({ choices }) {
  if (!choices) return box("Terms joined by +, or none");
  const [boxes, none] = [choices.map(() => checkbox()), checkbox()];
  none.addEventListener("input", () => boxes.forEach((each) => (each.checked = false)));
  for (const each of boxes) each.addEventListener("input", () => (none.checked = false));
  return {
    nodes: [make("div", { class: "ticks" }, ...boxes.map((each, at) => tick(choices[at], each)), tick("None of them", none))],
    read: () => (none.checked ? "none" : choices.filter((_, at) => boxes[at].checked).join(" + ")),
    write(value) {
      const given = [value ?? []].flat().flatMap((text) => [text, ...String(text).split(/ \+ |, /)]);
      boxes.forEach((each, at) => (each.checked = given.includes(choices[at])));
      none.checked = given.includes("none");
    },
  };
}

/** A question that does not list its rows leaves the student to name them, since the names may be part of the answer. */
function table({ columns, rows: listed, column_labels: labels }) {
  const [pasted, rows] = [box("Or paste R's table, with its header"), []];
  const grid = rowsOf(["", ...labels], [], "Your table");
  const cell = (label) => make("input", { "aria-label": label, autocomplete: "off", spellcheck: "false", autocapitalize: "off" });
  function addRow(given) {
    const called = given ?? `row ${rows.length + 1}`;
    const row = { name: given ? { value: given } : cell(`Name of ${called}`), cells: labels.map((label) => cell(`${label} of ${called}`)) };
    rows.push(row);
    grid.querySelector("tbody").append(make("tr", {}, make("th", { scope: "row" }, given ?? row.name), ...row.cells.map((each) => make("td", {}, each))));
    return row;
  }
  (listed ?? [undefined, undefined]).forEach((given) => addRow(given));
  const more = !listed && line(button("Add a row", () => addRow().name.focus(), { class: "link" }));
  const typed = make("fieldset", { class: "grid" }, grid, more);
  const settle = () => (typed.disabled = Boolean(pasted.read()));
  pasted.nodes[0].addEventListener("input", settle);
  const isFilled = ({ cells }) => cells.some(({ value }) => value.trim());
  const entry = (row) => [row.name.value.trim() || String(rows.indexOf(row) + 1), Object.fromEntries(columns.map((column, at) => [column, row.cells[at].value.trim()]))];
  return {
    nodes: [typed, ...pasted.nodes],
    read: () => pasted.read() || (rows.some(isFilled) ? Object.fromEntries((listed ? rows : rows.filter(isFilled)).map(entry)) : ""),
    write(value) {
      const named = Array.isArray(value) && value.every(isRecord) ? value.map((row, at) => [row.name ?? row._row ?? String(at + 1), row]) : isRecord(value) ? Object.entries(value) : [];
      const cells = named.map(([called, row]) => [called, columns.map((column, at) => answerText(isRecord(row) ? row[column] : [row].flat()[at]))]);
      const fits = cells.length > 0 && (!listed || cells.every(([called]) => listed.includes(called)));
      while (fits && rows.length < cells.length) addRow();
      rows.forEach((row, place) => {
        const [called = "", own = []] = (fits && (listed ? cells.find(([each]) => each === row.name.value) : cells[place])) || [];
        if (!listed) row.name.value = called;
        row.cells.forEach((each, at) => (each.value = own[at] ?? ""));
      });
      pasted.write(fits ? "" : cells.length ? cells.map((row) => row.flat().join("  ")).join("\n") : Array.isArray(value) ? value.join("\n") : value);
      settle();
    },
  };
}

const model = (_, words) => box("Model: its lines, or R's own call", { words, placeholder: "y ~ dpois(lambda = a * x^b)" });

const FIELDS = { number: () => box("Number"), interval, name, terms, table, model };

/** `words` gives the names that a model can use. */
export const answerField = (question, words) => FIELDS[question.kind](question, words);
