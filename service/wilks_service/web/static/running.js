// Runs what the workspace stands for, and puts other work into it.

import { adoption, optionFields, workspaceRequest } from "./analyses.js";
import { Problem, startJob, upload } from "./api.js";
import { dataIsReady } from "./data.js";
import { byId, spelt } from "./dom.js";
import { admits } from "./fields.js";
import { clearProblems, showProblem } from "./problems.js";
import { changed, hasUnreadData, optionsOf, replaceWork, work } from "./workspace.js";

/** Jobs that have just been started, with their requests, so that their pages need not fetch them again. */
export const started = new Map();

let adopting = true;

export const say = (text) => (byId("status").textContent = text);

/** If the workspace stands for this job, its `places`. */
export function standsFor(job, request) {
  if (hasUnreadData()) return undefined;
  try {
    const { request: own, places } = workspaceRequest();
    const known = [spelt([job.analysis, request]), work.stands?.job === job.id && work.stands.request];
    return known.includes(spelt([work.analysis, own])) ? places : undefined;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
  }
}

/** A pasted table becomes a dataset, so that the code which repeats the analysis reads it alike. */
async function uploadPastedTables() {
  for (const [path, node] of optionFields(work.analysis)) {
    const typed = optionsOf(work.analysis)[path];
    if (!admits(node, "InlineData") || typed?.id || !typed?.text?.trim() || !workspaceRequest().request[path].csv) continue;
    typed.id = (await upload(typed.text, { name: "Pasted rows" }).catch((error) => Promise.reject(new Problem({ ...error.body, field: path })))).id;
  }
}

export async function run() {
  if (byId("run").ariaDisabled === "true") return;
  let places, request;
  clearProblems();
  byId("run").ariaDisabled = "true";
  try {
    if (!(await adopting) || !(await dataIsReady())) return;
    await uploadPastedTables();
    ({ request, places } = workspaceRequest());
    const job = await startJob(work.analysis, request);
    changed();
    started.set(job.id, { job, request });
    location.hash = `#/results/${job.id}`;
  } catch (error) {
    showProblem(error, byId("run"), places);
  } finally {
    byId("run").ariaDisabled = "false";
  }
}

/** `what` is for the note that offers to undo it. Says whether it could be done. */
export const adopt = (...given) => (adopting = adoptNow(...given).finally(() => (adopting = true)));

async function adoptNow(analysis, request, what, job) {
  clearProblems();
  try {
    say(replaceWork(await adoption(analysis, request)) ? `${what} replaced your work. Undo brings it back.` : "");
    if (job) work.stands = { job: job.id, request: spelt([analysis, workspaceRequest().request]) };
    changed();
    return true;
  } catch (error) {
    showProblem(error, byId("run"));
    return false;
  }
}
