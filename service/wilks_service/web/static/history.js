// The list of earlier results, which the server keeps.

import { analyses } from "./analyses.js";
import { Problem, endJob, isUnfinished, json } from "./api.js";
import { button, byId, make } from "./dom.js";
import { showProblem } from "./problems.js";

const PAGE = 15;
const STATES = { queued: "waiting", running: "running", failed: "failed", cancelled: "cancelled" };
const subjects = new Map();

/** What a job was about, in a line. */
export function subjectOf({ model, truth, models = [], dag = "", data }) {
  const called = (each) => (typeof each === "string" ? each : (each.name ?? each.formula ?? "A Stan program")).split("\n")[0];
  const about = [truth ?? model ?? [], models].flat().map(called).join("  ·  ") || dag.replaceAll("\n", "; ");
  return (data?.example ? `${data.example}: ${about}` : about).slice(0, 300);
}

function entry(job, signal) {
  const subject = make("code", {}, subjects.get(job.id));
  const when = new Date(job.created_at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const title = analyses.get(job.analysis).title;
  const link = make("a", { href: `#/results/${job.id}` }, make("strong", {}, title), STATES[job.status] && make("span", { class: "badge" }, STATES[job.status]), make("small", {}, when), subject);
  const end = async ({ target }) => {
    // A result cannot be brought back, so it takes a second click.
    if (target.textContent === "Delete") return void (target.textContent = "Delete for good");
    try {
      await endJob(job.id);
      if (isUnfinished(job)) element.replaceWith(entry({ ...job, status: "cancelled" }, signal));
      else element.remove();
      byId("history").focus();
    } catch (error) {
      showProblem(error, link);
    }
  };
  const element = make("li", {}, link, button(isUnfinished(job) ? "Cancel" : "Delete", end, { class: "link" }));
  if (!subjects.has(job.id)) {
    json(`/v1/jobs/${job.id}/request`, { signal }).then(
      (request) => subjects.set(job.id, (subject.textContent = subjectOf(request))),
      (error) => error instanceof Problem || signal.aborted || reportError(error),
    );
  }
  return element;
}

export async function showHistory(signal) {
  const seen = new Set();
  let others = 0;
  byId("jobs").replaceChildren();
  const more = async () => {
    const jobs = await json(`/v1/jobs?limit=${PAGE}&offset=${byId("jobs").children.length + others}`, { signal, patient: true });
    const listed = jobs.filter(({ id, analysis }) => analyses.has(analysis) && !seen.has(id) && seen.add(id));
    others += jobs.length - listed.length;
    byId("jobs").append(...listed.map((job) => entry(job, signal)));
    [byId("more-jobs").hidden, byId("no-results").hidden] = [jobs.length < PAGE, seen.size > 0];
  };
  byId("more-jobs").addEventListener("click", more, { signal });
  await more();
}
