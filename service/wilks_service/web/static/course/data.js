// Gives an assignment's data as a file, or to the workbench.

import { call, json } from "../api.js";
import { startBench } from "../bench.js";
import { make, saveFile } from "../dom.js";
import { say } from "../running.js";
import { me } from "../session.js";
import { replaceWork, work } from "../workspace.js";
import { setErrand } from "./errand.js";
import { action, asStudent, card, go, line, note } from "./parts.js";
import { levelWords } from "./words.js";

/** `prepare` changes the workspace once the workbench has started. */
export async function toWorkbench(errand, prepare = () => {}) {
  await startBench();
  await prepare();
  setErrand(errand);
  go("workspace");
}

export function putData(data) {
  const replaced = replaceWork(() => Object.assign(work, { data, typed: "", subset: "" }));
  say(replaced ? "The assignment's data replaced yours. Undo brings that back." : "");
}

export function dataCard({ title, datasets, personal, questions }, student) {
  const [entries, closed] = [Object.entries(datasets), me.workbench_closed_by];
  const open = (path) => async () => {
    const summary = await json(path + asStudent(student), { method: "POST" });
    await toWorkbench({ page: location.hash.slice(2), title }, () => putData({ reference: summary.id, name: summary.name, summary }));
  };
  const lines = entries.map(([name, path]) => line(
    entries.length > 1 && make("code", {}, name),
    !closed && action("Open in the workbench", open(path)),
    action(`Download ${name}.csv`, async () => saveFile(await call(path + asStudent(student)), `${name}.csv`)),
  ));
  const about = [personal && "Each student has data of their own, so answers differ.", levelWords({ questions }), closed && `The workbench is closed during “${closed}”.`].filter(Boolean);
  return entries.length > 0 && card("Data", note(about.join(" ")), ...lines);
}
