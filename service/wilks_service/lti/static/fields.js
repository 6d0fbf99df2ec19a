// The inputs for each kind of answer. Each gives its nodes, and ways to read and restore its value.
import { element } from "./session.js";

const FAMILIES = ["gaussian", "poisson", "binomial", "negbin", "gamma", "lognormal", "exponential", "weibull", "beta",
  "student", "betabinomial", "geometric", "zipoisson", "zinegbin", "zibinomial"];

const labelled = (text, control) => element("label", {}, text, control);
const input = () => element("input", { autocomplete: "off", autocapitalize: "none", spellcheck: false });
const menu = (first, names) => element("select", {}, new Option(first, ""), ...names.map((name) => new Option(name, name)));
const text = (value) => (value == null ? "" : typeof value === "object" ? JSON.stringify(value) : String(value));

function single(label, control) {
  return { nodes: [labelled(label, control)], read: () => control.value.trim(), write: (value) => { control.value = text(value); } };
}

function interval() {
  const ends = [input(), input()];
  return {
    nodes: [element("div", { className: "row" }, labelled("Lower limit", ends[0]), labelled("Upper limit", ends[1]))],
    read: () => (ends.some((end) => end.value.trim()) ? ends.map((end) => end.value.trim()) : ""),
    write: (value) => ends.forEach((end, index) => { end.value = text(Array.isArray(value) ? value[index] : null); }),
  };
}

// A line's last cells are its numbers, so that a row's name may hold spaces and commas.
function table({ columns }) {
  const area = element("textarea", { rows: 4, spellcheck: false, placeholder: ["name", ...columns].join("  ") });
  const pattern = new RegExp(`^(.*?)((?:[\\s,]+[^\\s,]+){${columns.length}})$`);
  const row = (line) => {
    const [, name = line, cells = ""] = line.match(pattern) ?? [];
    return [name, cells.split(/[\s,]+/).filter(Boolean)];
  };
  const lines = () => area.value.split("\n").map((line) => line.trim()).filter(Boolean);
  return {
    nodes: [labelled(`One row a line: its name, then ${columns.join(", ")}`, area)],
    read: () => (lines().length ? Object.fromEntries(lines().map(row)) : ""),
    write: (value) => { area.value = Object.entries(value ?? {}).map((pair) => pair.flat().map(text).join("  ")).join("\n"); },
  };
}

function model() {
  const formula = element("textarea", { rows: 2, spellcheck: false, autocapitalize: "none" });
  const family = menu("In the formula, or gaussian", FAMILIES);
  return {
    nodes: [labelled("Formula, or the whole model as JSON", formula), labelled("Family", family)],
    read() {
      const written = formula.value.trim();
      try {
        return written.startsWith("{") ? JSON.parse(written) : written && { formula: written, family: family.value || null };
      } catch {
        return written;
      }
    },
    write(value) {
      const simple = value?.formula && Object.keys(value).every((name) => ["formula", "family"].includes(name));
      formula.value = simple ? value.formula : text(value);
      family.value = (simple && value.family) || "";
    },
  };
}

export const FIELDS = {
  number: () => single("Number", input()),
  name: ({ choices }) => single("Name", choices ? menu("Choose one", choices) : input()),
  terms: ({ choices }) => single(`Terms joined by +, or none${choices ? ` (from ${choices.join(", ")})` : ""}`, input()),
  interval,
  table,
  model,
};
