// A labelled control for a field of the API's schema. It keeps what is typed, as text, in the object that it is given.

import { upload } from "./api.js";
import { button, make, menu, newId } from "./dom.js";
import { codeBox } from "./editor.js";
import { admits, codecOf, formsOf } from "./fields.js";
import { showProblem } from "./problems.js";
import { written } from "./rvalues.js";
import { prose } from "./wording.js";

/** `name` is shown beside the label, since messages and the clients call the field by it. */
export function labelled({ label, name, help }, control, element = control) {
  control.id ||= newId();
  const note = help && make("small", { id: `${control.id}-help` }, ...prose(help));
  if (note) control.setAttribute("aria-describedby", note.id);
  const heading = make("div", { class: "heading" }, make("label", { for: control.id }, label), name && make("code", {}, name));
  return make("div", { class: control.type === "checkbox" ? "field ticked" : "field" }, heading, element, note);
}

/** Its value is `typed[path]`, and `edited` hears of each change. */
export function optionControl({ path, node, typed, edited, words, label, sample }) {
  const set = (value) => ((typed[path] = value), edited());
  const [[form, ...others], about] = [formsOf(node), { label, name: path.split(".").pop(), help: node.description }];
  const usual = node.default == null || typeof node.default === "object" && !node.default.length ? "" : written(node.default).replaceAll('"', "");
  const change = ({ target }) => set(target.type === "checkbox" ? written(target.checked) : target.value);
  if (admits(node, "InlineData")) return tableControl(path, about, typed[path] ?? {}, set, { words, placeholder: sample });
  if (form.type === "boolean" && !others.length && usual) {
    return labelled(about, make("input", { type: "checkbox", checked: (typed[path] ?? usual) === "TRUE", change, "data-field": path }));
  }
  const choices = others.length ? undefined : form.type === "boolean" ? ["TRUE", "FALSE"] : form.enum;
  if (choices) {
    const rest = choices.filter((choice) => choice !== usual).map((choice) => [choice, choice]);
    return labelled(about, menu([["", usual || "automatic"], ...rest], typed[path]?.replaceAll('"', "") ?? "", { change, "data-field": path }));
  }
  const placeholder = usual && !sample ? usual : sample && `e.g. ${sample}`;
  const { element, control } = codeBox({ value: typed[path], tall: Boolean(codecOf(node).tall), words, input: set, placeholder, "data-field": path });
  return labelled(about, control, element);
}

/** Rows can be typed, pasted, chosen as a file or dropped. */
function tableControl(path, about, value, set, attributes) {
  const { element, control } = codeBox({ ...attributes, value: value.text, input: (text) => show({ text }), "data-field": path });
  const [file, state] = [make("input", { type: "file", class: "unseen", "aria-label": `${about.label}, as a file` }), make("span", { class: "note" })];
  function show(next, edited = true) {
    state.replaceChildren(...(next.name ? [`Using ${next.name}. `, button("Stop", () => show({ text: control.value }), { class: "link" })] : []));
    control.disabled = Boolean(next.name);
    if (edited) set(next);
  }
  async function take(chosen) {
    try {
      show({ text: control.value, id: (await upload(chosen, { name: chosen.name.slice(0, 200) })).id, name: chosen.name });
    } catch (error) {
      showProblem(error, element);
    }
    file.value = "";
  }
  file.addEventListener("change", () => file.files[0] && take(file.files[0]));
  show(value, false);
  const field = labelled(about, control, element);
  element.after(make("div", { class: "line" }, make("label", { class: "link" }, file, "Choose or drop a file"), state));
  acceptFiles(field, take);
  return field;
}

/** The innermost element that accepts files gets one that is dropped. */
export function acceptFiles(element, take, lit = element) {
  for (const kind of ["dragover", "dragleave", "drop"]) {
    element.addEventListener(kind, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation();
      lit.classList.toggle("over", kind === "dragover");
      if (kind === "drop" && event.dataTransfer.files.length) take(event.dataTransfer.files[0]);
    });
  }
}
