// The controls of an assignment's rules and of each question. Each writes straight into the definition.

import { labelled } from "../controls.js";
import { make, menu } from "../dom.js";
import { codeBox } from "../editor.js";
import { card, checkbox, field, note } from "./parts.js";
import { ZONE, localTime, modelText, momentOf } from "./words.js";

const PERSONAL = [["", "The same for everyone"], ["resample", "Their own: rows drawn with replacement"], ["simulate", "Their own: simulated from a model"]];

/** Controls for the fields of `holder`. A field at its `usual` value is left out, as the server leaves it out. */
export function controlsOf(holder, prefix = "") {
  const set = (name, value, usual) => (value === usual || value === null ? delete holder[name] : (holder[name] = value));
  const input = (name, attributes, read, usual) => make("input", { "data-field": prefix + name, ...attributes, input: ({ target }) => set(name, read(target), usual) });
  return {
    text: (name, attributes) => input(name, { value: holder[name], maxlength: 200, ...attributes }, ({ value }) => value.trim()),
    moment: (name) => input(name, { type: "datetime-local", value: localTime(holder[name]) }, ({ value }) => momentOf(value)),
    flag: (name, usual) => checkbox(holder[name] ?? usual, { input: ({ target }) => set(name, target.checked, usual) }),
    choice: (name, choices) => menu(choices, holder[name], { input: ({ target }) => set(name, target.value, choices[0][0]) }),
    /** `scale` is 100 for a share that is typed as a percentage. */
    number(name, attributes, { scale = 1, usual } = {}) {
      const value = (holder[name] ?? usual) == null ? "" : Number(((holder[name] ?? usual) * scale).toPrecision(12));
      return input(name, { type: "number", step: "any", min: 0, value, ...attributes }, (own) => (own.value ? Number(own.value) / scale : null), usual);
    },
  };
}

function personalData(definition, isFixed) {
  const details = make("div");
  const usedModel = () => definition.questions.map(({ request }) => request.model ?? request.models?.[0]).find(Boolean);
  function show() {
    const { personal } = definition;
    if (personal?.method === "resample") {
      const strata = make("input", { value: personal.strata, "data-field": "personal", input: () => (personal.strata = strata.value.trim() || undefined) });
      return details.replaceChildren(field("Keep the sizes of the groups in this column", strata, "Optional. It keeps a small group from vanishing."));
    }
    if (!personal) return details.replaceChildren();
    const { element, control } = codeBox({ value: modelText(personal.model), required: true, "data-field": "personal", input: (text) => (personal.model = text) });
    details.replaceChildren(labelled({ label: "Model to simulate from", help: "It is fitted to the data, and each student gets a new response from that fit." }, control, element));
  }
  const input = ({ target: { value: method } }) => ((definition.personal = method ? { method, model: method === "simulate" ? (usedModel() ?? "") : undefined } : undefined), show());
  show();
  const help = isFixed ? "This can change only while the assignment is not published, and no student has handed in work." : "With their own data, students cannot copy each other's numbers.";
  return make("fieldset", { class: "grid", disabled: isFixed }, field("Students' data", menu(PERSONAL, definition.personal?.method ?? "", { input }), help), details);
}

export function rulesCard(definition, dataIsFixed) {
  const own = controlsOf(definition);
  return card("Rules",
    make("div", { class: "fields wide" }, field("Opens", own.moment("opens_at")), field("Due", own.moment("due_at"))),
    note(`These are in your time (${ZONE}), and students see them in theirs. Either can be empty.`),
    make("div", { class: "fields wide" },
      field("Attempts", own.number("attempts", { min: 1, max: 1000, step: 1, placeholder: "No limit" })),
      field("The score that counts", own.choice("counts", [["best", "The best attempt"], ["last", "The last attempt"]])),
      field("Late work keeps (%)", own.number("late_credit", { max: 100, placeholder: "It is refused" }, { scale: 100 })),
    ),
    personalData(definition, dataIsFixed),
    field("Students can use the workbench", own.flag("workbench", true), "If not, they can run no analysis in Wilks from when this assignment opens until their deadline, or for as long as it takes late work."),
  );
}

export function markingOptions(question, kind, prefix, nameIsFixed) {
  const [own, tolerance] = [controlsOf(question, prefix), { ...question.tolerance }];
  const margin = controlsOf(tolerance, `${prefix}tolerance.`);
  const margins = make("div", { class: "fields wide", input: () => (question.tolerance = Object.keys(tolerance).length ? tolerance : undefined) },
    field("Margin", margin.number("absolute", { placeholder: "Automatic" })),
    field("Margin (% of the answer)", margin.number("relative", { max: 100, placeholder: "Automatic" }, { scale: 100 })),
    field("Fewest significant digits", margin.number("digits", { min: 1, max: 15, step: 1, placeholder: "3" })),
    field("A slip earns (%)", own.number("slip_credit", { max: 100 }, { scale: 100, usual: 0 })),
  );
  const name = own.text("name", { required: true, disabled: nameIsFixed });
  return make("details", {}, make("summary", {}, "Marking options"),
    ["number", "interval", "table"].includes(kind) && margins,
    ["interval", "table", "terms"].includes(kind) && field("A partly right answer earns its share", own.flag("partial_credit", true)),
    field("Short name", name, nameIsFixed ? "Students' answers go by it, so it cannot change now." : "It heads the gradebook's column, and students use it from R and Python."),
  );
}
