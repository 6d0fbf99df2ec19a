// The page of one job: its progress, and then its report with what can be done next.

import { analyses } from "./analyses.js";
import { Problem, call, endJob, ended, hasKey, isUnfinished, json } from "./api.js";
import { askAbout } from "./course/ask.js";
import { listUploads } from "./data.js";
import { button, byId, copyText, make, saveFile } from "./dom.js";
import { nextSteps } from "./next.js";
import { problemWords, showProblem } from "./problems.js";
import { adopt, standsFor, started } from "./running.js";
import { sliderFor } from "./sliders.js";
import { SNIPPETS } from "./snippets.js";
import { fitTables } from "./tables.js";
import { spoken } from "./wording.js";
import { isBlank, onChange } from "./workspace.js";

const REPORTS = { HTML: ["html", "html"], Markdown: ["markdown", "md"], JSON: ["json", "json"] };
let current;

const notice = (title, ...words) => byId("outcome").replaceChildren(make("div", { class: "card" }, make("h1", {}, title), ...words));

/** `signal` ends when another page is opened. The job itself goes on. */
export async function showResult(id, signal) {
  const [path, patiently] = [`/v1/jobs/${id}`, { signal, patient: true }];
  current = undefined;
  byId("outcome").replaceChildren();
  byId("running").hidden = byId("code").hidden = byId("stale").hidden = true;
  try {
    const fresh = started.get(id);
    started.delete(id);
    let [job, request] = fresh ? [fresh.job, fresh.request] : await Promise.all([json(path, patiently), json(`${path}/request`, patiently)]);
    current = { job, request };
    document.title = `${analyses.get(job.analysis).title} · Wilks`;
    if (isBlank()) await adopt(job.analysis, request, "", job);
    showStaleness();
    current.job = job = await ended(job, signal, showProgress);
    if (document.activeElement === byId("cancel")) byId("result").focus();
    byId("running").hidden = true;
    if (job.status === "succeeded") await showReport(job, request, signal);
    else if (!job.error) notice("Cancelled", make("p", {}, "The job was stopped before it had a result."));
    else showFailure(job, request);
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Problem)) throw error;
    byId("running").hidden = true;
    if (error.body.code !== "not_found") return byId("outcome").append(make("div", { class: "problem" }, ...problemWords(error.body)));
    notice("There is no such result", make("p", {}, "It may have been deleted, or have expired. A result opens only for the one who made it."));
  }
}

function showProgress({ analysis, status, progress }) {
  byId("running").hidden = false;
  byId("running-title").textContent = analyses.get(analysis).title;
  if (progress) byId("progress").value = progress;
  else byId("progress").removeAttribute("value");
  const words = `${status === "queued" ? "Waiting for a worker." : "Running."} You can go on working, and find it under Earlier results.`;
  if (byId("running-state").textContent !== words) byId("running-state").textContent = words;
}

function showFailure(job, request) {
  notice("This could not be computed", ...problemWords(job.error, true));
  const places = standsFor(job, request);
  if (places && job.error.field) showProblem(new Problem(job.error), byId("run"), places);
}

function showStaleness() {
  byId("stale").hidden = !current || Boolean(standsFor(current.job, current.request));
}

/** The server has escaped all that is in it, and the page's policy would run no script of it in any case. */
async function report(job, query, signal) {
  const reply = await call(`/v1/jobs/${job.id}?format=html${query}`, { signal, patient: true });
  const article = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("article");
  signal.throwIfAborted();
  article.querySelector(".repeating").remove();
  for (const { childNodes } of article.querySelectorAll("p, figcaption")) {
    for (const node of childNodes) if (node.nodeType === Node.TEXT_NODE) node.data = spoken(node.data);
  }
  return article;
}

function saving(text, label, path, name) {
  const save = async ({ target }) => {
    try {
      saveFile(await call(path), name);
    } catch (error) {
      showProblem(error, target);
    }
  };
  return button(text, save, { class: "link", "aria-label": `Save ${label} as ${text}` });
}

/** The tables come first, since plots can take seconds. */
async function showReport(job, request, signal) {
  const [article, path, stem] = [await report(job, "&plots=false", signal), `/v1/jobs/${job.id}`, `wilks-${job.analysis}`];
  const files = Object.entries(REPORTS).map(([text, [format, suffix]]) => saving(text, "the report", `${path}?format=${format}`, `${stem}.${suffix}`));
  if (job.analysis === "posteriors") files.push(saving("CSV", "the draws", `${path}/draws`, `${stem}-draws.csv`)), files.at(-1).prepend("Draws as ");
  const title = article.querySelector("h1");
  title.replaceWith(make("div", { class: "line spread title" }, title.cloneNode(true), make("span", { class: "saving" }, "Save as", ...files)), nextSteps(job, request), askAbout(job, request));
  for (const section of article.querySelectorAll("[data-table]")) {
    const [heading, number] = [section.querySelector("h2"), section.dataset.table];
    const file = saving("CSV", heading.textContent, `${path}?format=csv&table=${number}`, `${stem}-${number}.csv`);
    heading.replaceWith(make("div", { class: "line caption" }, heading.cloneNode(true), file));
  }
  // The workspace shows the models and the data, so here the findings come first.
  article.append(...article.querySelectorAll("section.models"));
  const place = article.querySelector(".plots");
  place.before(sliderFor(job, request, signal) ?? "");
  place.append(make("p", { class: "note" }, "Drawing the plots…"));
  byId("outcome").replaceChildren(article);
  fitTables(article, signal);
  byId("code").hidden = false;
  showSnippet();
  if (request.save) listUploads();
  try {
    const plots = (await report(job, "", signal)).querySelector(".plots");
    for (const figure of plots.querySelectorAll("figure:has(svg)")) {
      const { plot } = figure.dataset;
      const pictures = ["png", "svg"].map((kind) => saving(kind.toUpperCase(), `the plot ${plot}`, `${job.plots[plot]}?format=${kind}`, `${stem}-${plot}.${kind}`));
      figure.querySelector("figcaption").append(make("span", { class: "saving" }, ...pictures));
    }
    place.replaceWith(plots);
  } finally {
    place.replaceChildren();
  }
}

function showSnippet() {
  const { job, request } = current;
  const seeded = job.result.seed == null ? request : { ...request, seed: job.result.seed };
  byId("snippet").textContent = SNIPPETS[byId("language").value]({ name: job.analysis, ...analyses.get(job.analysis) }, seeded, location.origin, hasKey());
  byId("copied").textContent = "";
}

export function startResults() {
  onChange("any", showStaleness);
  byId("restore").addEventListener("click", async () => {
    if (await adopt(current.job.analysis, current.request, "The result's settings have", current.job)) byId("run").focus();
  });
  byId("cancel").addEventListener("click", () => isUnfinished(current.job) && endJob(current.job.id).catch((error) => showProblem(error, byId("cancel"))));
  byId("language").addEventListener("change", showSnippet);
  byId("copy").addEventListener("click", () => (byId("copied").textContent = copyText(byId("snippet"))));
}
