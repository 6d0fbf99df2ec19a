// Starts the workbench, and shows the view of it that the address names.

import { analyses, loadAnalyses } from "./analyses.js";
import { Problem, json } from "./api.js";
import { startCausal } from "./causal.js";
import { showErrand } from "./course/errand.js";
import { startData } from "./data.js";
import { byId, make } from "./dom.js";
import { showHistory } from "./history.js";
import { startModels } from "./models.js";
import { startOptions } from "./options.js";
import { showResult, startResults } from "./results.js";
import { adopt, run, say } from "./running.js";
import { isBlank, onChange, openWorkspace, step, steps, work } from "./workspace.js";

let started;

/** It starts when it is first needed, so that a course's pages need not wait for it. */
export const startBench = () => (started ??= startParts());

async function startParts() {
  await loadAnalyses();
  await Promise.all([startData(), startModels(), startStudies()]);
  for (const start of [startCausal, startOptions, startResults, startActions, openWorkspace]) start();
}

/** `moved` is false as the page loads, when the focus stays where the browser puts it. */
export async function showBench(moved, signal) {
  await startBench();
  if (signal.aborted) return;
  const [, listed, id] = /^#\/(results)(?:\/(\w+))?$/.exec(location.hash) ?? [];
  const [name, atWork] = [id ? "result" : listed ? "history" : "welcome", location.hash === "#/workspace"];
  byId("bench").hidden = false;
  showErrand();
  for (const section of byId("view").children) section.hidden = section.id !== name;
  document.title = listed ? "Earlier results · Wilks" : "Wilks";
  // On a phone the two halves are one above the other, and work in hand comes before the welcome.
  byId("bench").classList.toggle("view-first", name === "history" || (name === "welcome" && !atWork && (moved || isBlank())));
  if (moved || id) byId(atWork ? "errand" : name).scrollIntoView();
  if (moved) byId(atWork ? "dataset" : name).focus({ preventScroll: true });
  if (id) showResult(id, signal);
  else if (listed) showHistory(signal).catch((error) => signal.aborted || error instanceof Problem || reportError(error));
}

async function startStudies() {
  const open = ({ analysis, request }) => async () => (await adopt(analysis, request, "The study")) && run();
  const card = (study) => make("button", { class: "study", click: open(study) }, make("small", {}, analyses.get(study.analysis).title), make("strong", {}, study.title), make("span", {}, study.about));
  byId("studies").append(...(await json("/static/studies.json", { patient: true })).map(card));
}

function startActions() {
  byId("workspace").addEventListener("submit", (event) => (event.preventDefault(), say(""), run()));
  addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
    if (byId("bench").hidden || key !== "Enter" || !(ctrlKey || metaKey)) return;
    // Leaving a box is what tells of its change.
    target.blur();
    target.focus({ preventScroll: true });
    byId("workspace").requestSubmit();
  });
  byId("fill").addEventListener("click", () => adopt(work.analysis, analyses.get(work.analysis).example, "The example"));
  for (const way of ["undo", "redo"]) {
    byId(way).addEventListener("click", () => {
      step(way);
      say("");
      if (byId(way).hidden) byId("run").focus();
    });
    onChange([], () => (byId(way).hidden = !steps[way].length));
  }
}
