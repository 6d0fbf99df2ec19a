// Starts the workbench, and shows the page that the address names.

import { analyses, loadAnalyses } from "./analyses.js";
import { Problem, connection, json } from "./api.js";
import { startCausal } from "./causal.js";
import { startData } from "./data.js";
import { byId, make } from "./dom.js";
import { showHistory } from "./history.js";
import { startModels } from "./models.js";
import { startOptions } from "./options.js";
import { showResult, startResults } from "./results.js";
import { adopt, run, say } from "./running.js";
import { signedIn } from "./session.js";
import { isBlank, onChange, openWorkspace, step, steps, work } from "./workspace.js";

let leaving;

/** `moved` is false as the page loads, when the focus stays where the browser puts it. */
function showPage(moved) {
  leaving?.abort();
  const { signal } = (leaving = new AbortController());
  const [, listed, id] = /^#\/(results)(?:\/(\w+))?$/.exec(location.hash) ?? [];
  const name = id ? "result" : listed ? "history" : "welcome";
  for (const section of byId("view").children) section.hidden = section.id !== name;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === (listed ? "#/results" : "#/") && !id ? "page" : null;
  document.title = listed ? "Earlier results · Wilks" : "Wilks";
  // On a phone the two halves are one above the other, and work in hand comes before the welcome.
  document.querySelector("main").classList.toggle("view-first", name === "history" || (name === "welcome" && (moved || isBlank())));
  if (moved || id) byId(name).scrollIntoView();
  if (moved) byId(name).focus({ preventScroll: true });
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
    if (key !== "Enter" || !(ctrlKey || metaKey)) return;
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

connection.addEventListener("waiting", ({ detail }) => {
  byId("connection").textContent = detail ?? "";
  byId("connection").hidden = !detail;
});

if (await signedIn()) {
  await loadAnalyses();
  await Promise.all([startData(), startModels(), startStudies()]);
  for (const start of [startCausal, startOptions, startResults, startActions, openWorkspace]) start();
  document.querySelector("main").hidden = false;
  addEventListener("hashchange", () => showPage(true));
  showPage(false);
}
