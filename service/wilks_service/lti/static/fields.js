// The inputs for each kind of answer. Each gives its nodes, and ways to read and restore its value.
import { element } from "./session.js";

const FAMILIES = ["gaussian", "poisson", "binomial", "negbin", "gamma", "lognormal", "exponential", "weibull", "beta",
  "student", "betabinomial", "geometric", "zipoisson", "zinegbin", "zibinomial", "nbinom1", "tweedie", "inverse_gaussian",
  "ordinal", "multinomial", "truncated_poisson", "truncated_negbin", "hurdle_poisson", "hurdle_negbin", "hurdle_gamma",
  "hurdle_lognormal"];

const labelled = (text, control) => element("label", {}, text, control);
const input = () => element("input", { autocomplete: "off", autocapitalize: "none", spellcheck: false });
// A one-line input would run the lines of R's output together.
const pasteable = (rows = 1) => element("textarea", { rows, className: "pasteable", autocapitalize: "none", spellcheck: false });
const menu = (first, names) => element("select", {}, new Option(first, ""), ...names.map((name) => new Option(name, name)));
const text = (value) => (value == null ? "" : typeof value === "object" ? JSON.stringify(value) : String(value));

function single(label, control) {
  return { nodes: [labelled(label, control)], read: () => control.value.trim(), write: (value) => { control.value = text(value); } };
}

function interval() {
  const ends = [pasteable(), pasteable()];
  return {
    nodes: [
      element("div", { className: "row" }, labelled("Lower limit", ends[0]), labelled("Upper limit", ends[1])),
      element("p", { className: "quiet" }, "Or paste what R prints into the first box."),
    ],
    read: () => (ends[1].value.trim() ? ends.map((end) => end.value.trim()) : ends[0].value.trimEnd()),
    write: (value) => ends.forEach((end, index) => { end.value = text((Array.isArray(value) ? value : [value])[index]); }),
  };
}

function table({ columns, rows }) {
  const area = Object.assign(pasteable(4), { placeholder: ["name", ...columns].join("  ") });
  const label = `One row a line: its name, then ${columns.join(", ")}. Or paste R's table with its header`;
  const lines = (value) => Object.entries(value ?? {}).map((pair) => pair.flat().map(text).join("  ")).join("\n");
  return {
    nodes: [labelled(rows ? `${label}. The rows are ${rows.join(", ")}` : label, area)],
    read: () => area.value.trimEnd(),
    write: (value) => { area.value = typeof value === "string" ? value : lines(value); },
  };
}

function model() {
  const formula = element("textarea", { rows: 3, spellcheck: false, autocapitalize: "none" });
  const family = menu("In the formula, or gaussian", FAMILIES);
  return {
    nodes: [labelled("Model: its formula, or R's own call, and then any further lines", formula), labelled("Family", family)],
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
  number: () => single("Number", pasteable()),
  name: ({ choices }) => single("Name", choices ? menu("Choose one", choices) : input()),
  terms: ({ choices }) => single(`Terms joined by +, or none${choices ? ` (from ${choices.join(", ")})` : ""}`, input()),
  interval,
  table,
  model,
};
