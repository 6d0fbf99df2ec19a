// The workspace's data: a file, an example, an earlier upload or typed columns; and the rows to use.

import { describedData, optionValue, reading } from "./analyses.js";
import { Problem, json, upload } from "./api.js";
import { acceptFiles, labelled, optionControl } from "./controls.js";
import { button, byId, make, shown, table } from "./dom.js";
import { codeBox } from "./editor.js";
import { tableText } from "./fields.js";
import { clearProblems, showProblem } from "./problems.js";
import { asName } from "./rvalues.js";
import { prose, wordsFor } from "./wording.js";
import { changed, columnNames, hasUnreadData, onChange, replaceWork, work } from "./workspace.js";

let [examples, uploads, latest, readAs] = [[], [], Promise.resolve(true), {}];
let file;

export const columnWords = () => columnNames().map((name) => ({ name, kind: "column", text: asName(name) }));

/** Whether the data that was last chosen could be read. Typed data that has been edited is read first. */
export function dataIsReady() {
  if (hasUnreadData()) useTyped();
  return latest;
}

/** `read` gives the workspace's entry. A later choice wins, and one that fails leaves no data that could pass for it. */
function choose(name, read, control = byId("dataset")) {
  clearProblems();
  byId("columns").replaceChildren(make("p", { class: "note" }, `Reading ${name}…`));
  const settle = (data, error) => {
    if (latest !== mine) return latest;
    [work.data, latest] = [data, Promise.resolve(true)];
    changed("data");
    if (data?.summary && !data.credit && !data.typed && !uploads.some(({ id }) => id === data.summary.id)) uploads.unshift(data.summary);
    byId("reading").open ||= error?.body?.code === "ambiguous_data";
    if (error) showProblem(error, control);
    return !error;
  };
  const mine = (latest = (async () => read())().then(settle, (error) => settle(null, error)));
}

function chooseFile(chosen) {
  // What settled an earlier file could misread this one.
  if (file && file !== chosen) showReading((readAs = {}));
  dropTyped();
  file = chosen;
  choose(chosen.name, async () => {
    const given = Object.entries(reading.fields).flatMap(([name, node]) => [optionValue(name, node, readAs[name]) ?? []].flat().map((value) => [name, value]));
    const summary = await upload(chosen, [...given, ["name", chosen.name.slice(0, 200)]]);
    return { reference: summary.id, name: chosen.name, summary };
  });
}

function useTyped() {
  const { typed } = work;
  file = undefined;
  choose("what you typed", async () => ({ ...(await describedData(tableText.read(typed))), typed }), byId("typed"));
}

function dropTyped() {
  if (work.typed) replaceWork(() => (work.typed = ""));
}

/** The page holds a file only until it is reloaded. */
function readAgain() {
  if (file) chooseFile(file);
  else if (work.data && !work.data.credit && !work.data.typed) {
    choose(work.data.name, () => Promise.reject(new Problem({ detail: "Choose the file again, to have it read in this way." })));
  }
}

function showReading() {
  const edited = () => {};
  const controls = Object.entries(reading.fields).map(([path, node]) => optionControl({ path, node: { ...node, description: undefined }, typed: readAs, edited, ...wordsFor(path) }));
  byId("reading").querySelector(".fields").replaceChildren(...controls);
}

function showTyping() {
  const input = (text) => ((work.typed = text), changed());
  const { element, control } = codeBox({ id: "typed", value: work.typed, placeholder: "x = 1:7\ny = 2, 3, 3, 5, 8, 9, 14", input });
  const about = { label: "Typed data", help: "Columns as in R, or a table pasted with its header." };
  byId("typing").replaceChildren(byId("typing").firstElementChild, labelled(about, control, element), button("Use this data", useTyped));
}

function showSubset() {
  const input = (text) => ((work.subset = text), changed());
  const { element, control } = codeBox({ value: work.subset, tall: false, words: columnWords, input, placeholder: "e.g. dbh > 5", "data-field": "subset" });
  byId("subset").replaceChildren(labelled({ label: "Only rows where", name: "subset" }, control, element));
}

function showData() {
  const { reference, name, credit, summary } = work.data ?? {};
  const own = [...(summary && !credit ? [{ ...summary, name }] : []), ...uploads.filter(({ id }) => id !== summary?.id)];
  const group = (label, options) => options.length > 0 && make("optgroup", { label }, ...options.map(([value, text]) => make("option", { value }, text)));
  byId("dataset").replaceChildren(
    make("option", { value: "" }, "Or pick an example…"),
    group("Examples", examples.map((each) => [`example:${each.name}`, `${each.name}: ${each.description}`])) || "",
    group("Uploaded", own.map((each) => [each.id, `${each.name ?? each.id} (${each.rows.toLocaleString("en")} rows)`])) || "",
  );
  byId("dataset").value = reference?.example ? `example:${reference.example}` : (summary?.id ?? "");
  byId("columns").replaceChildren(...(summary ? described(summary, name, credit) : []));
}

function described(summary, name, credit = "") {
  const values = ({ levels, distinct, min, max, earliest, latest: last }) => {
    if (levels) return levels.slice(0, 4).join(", ") + (distinct > 4 ? ", …" : "");
    return earliest ? `${earliest} to ${last}` : min == null ? "" : `${shown(min)} to ${shown(max)}`;
  };
  const rows = summary.columns.map((each) => [each.name, each.type, values(each), each.missing].map((text) => make("td", {}, text)));
  return [
    make("p", { class: "note" }, make("strong", {}, name), `: ${summary.rows.toLocaleString("en")} rows. ${credit}`),
    table(["Column", "Type", "Values", "Missing"], rows, "Columns"),
    ...summary.warnings.map(({ message }) => make("p", { class: "warning" }, ...prose(message))),
  ];
}

/** Those that the server has, which a simulation may have added to. */
export async function listUploads() {
  const stored = await json("/v1/datasets?limit=30", { patient: true });
  uploads = stored.filter(({ name }) => name !== "Typed data" && !examples.some((example) => example.name === name));
  showData();
}

export async function startData() {
  examples = await json("/v1/examples", { patient: true });
  await listUploads();
  showReading();
  onChange("data", showData);
  onChange([], () => {
    [file, latest] = [undefined, Promise.resolve(true)];
    showTyping();
    showSubset();
  });
  byId("dataset").addEventListener("change", ({ target: { value } }) => {
    dropTyped();
    file = undefined;
    choose("the data", () => describedData(value.startsWith("example:") ? { example: value.slice(8) } : value));
  });
  byId("file").addEventListener("change", ({ target }) => target.files[0] && (chooseFile(target.files[0]), (target.value = "")));
  byId("reading").addEventListener("change", readAgain);
  // Anywhere on the page, since a near miss would make the browser leave it.
  acceptFiles(document, (dropped) => byId("bench").hidden || chooseFile(dropped), byId("drop"));
}
