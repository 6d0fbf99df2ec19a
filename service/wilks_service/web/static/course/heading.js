// The top of an assignment's pages for staff: its state, and what can be done with it as a whole.

import { Problem, call, isUnfinished, json, posting, sending, settled } from "../api.js";
import { make, saveFile } from "../dom.js";
import { problemWords } from "../problems.js";
import { me } from "../session.js";
import { dropEdit, hasEdits } from "./edits.js";
import { action, factsOf, go, graveAction, isInstructor, line, pathOf, refresh, stateBadge, tabs } from "./parts.js";
import { counted } from "./words.js";

const change = (id, rules) => json(pathOf(id), sending("PATCH", rules));

/** Gives what to say of it. */
async function publish(id) {
  if (hasEdits(id)) throw new Problem({ detail: "It has changes that are not saved.", hint: "Save or discard them under Edit, and then publish it." });
  const { state } = await change(id, { published: true });
  return { scheduled: "Published. Students will see it once it opens.", open: "Published." }[state] ?? "Published, but its deadline has passed already. You can change that under Edit.";
}

/** Hands the LMS its link, and so leaves this page. */
async function link({ id, published }, publishing) {
  if (publishing && !published) await publish(id);
  const { url, jwt } = await json("/v1/lti/links", posting({ assignment: id }));
  document.body.appendChild(make("form", { method: "post", action: url, hidden: true }, make("input", { name: "JWT", value: jwt }))).submit();
}

export function linkButtons(assignment) {
  if (!me.linking || assignment.status !== "succeeded" || assignment.archived) return [];
  const main = action(assignment.published ? "Link this assignment" : "Publish and link", () => link(assignment, true), { class: false });
  return [main, !assignment.published && action("Link, and publish later", () => link(assignment, false))];
}

function actions(assignment) {
  const { id, title, published, archived, submitted } = assignment;
  const setting = (text, rules, said) => action(text, async () => (await change(id, rules), refresh(said)));
  const copy = async () => go(`assignments/${(await settled(`${pathOf(id)}/copies`, { method: "POST" })).id}/edit`, "This is the copy. It is not published, and has no dates.");
  const remove = async () => (await call(pathOf(id), { method: "DELETE" }), dropEdit(id), go("course", `Deleted “${title}”.`));
  const deletion = !(submitted && me.from_launch) && graveAction("Delete", submitted ? `Delete it, with the work of ${counted(submitted, "student")}` : "Delete for good", remove);
  if (assignment.status !== "succeeded") return [deletion];
  return [
    ...linkButtons(assignment),
    !archived && !published && action("Publish", async () => refresh(await publish(id)), me.linking ? {} : { class: false }),
    !archived && published && setting("Withdraw", { published: false }, "Withdrawn. Students cannot see it, and their work is kept."),
    action("Copy", copy),
    action("Export", async () => saveFile(await call(`${pathOf(id)}/export`), `${title}.json`)),
    archived ? setting("Take out of the archive", { archived: false }, "It is out of the archive.") : setting("Archive", { archived: true }, "Archived. It takes no more work, and its scores stay."),
    deletion,
  ];
}

/** Tells of a job that is still at work on the assignment, and draws the page again when it has ended. */
function progressOf(path, words, signal) {
  const [bar, holder] = [make("progress", { max: 1, "aria-label": words }), make("div", { class: "banner", role: "status" })];
  holder.append(line(words, bar));
  const shown = ({ progress }) => progress && (bar.value = progress);
  settled(path, { signal }, shown).then(() => refresh(), (error) => (error instanceof Problem ? holder.replaceChildren(...problemWords(error.body)) : signal.aborted || reportError(error)));
  return holder;
}

export function assignmentHeading(assignment, signal) {
  const { id, title, status, error, regrade } = assignment;
  const pages = [["", "Class"], ["/preview", "Preview"], ...(isInstructor() ? [["/edit", hasEdits(id) ? "Edit (not saved)" : "Edit"]] : [])];
  return [
    line(make("h1", {}, title), stateBadge(assignment)),
    status === "succeeded" && factsOf(assignment),
    isInstructor() && line(...actions(assignment)),
    error && make("div", { class: "problem" }, ...problemWords(error)),
    isUnfinished(assignment) && progressOf(pathOf(id), "Working out the answers…", signal),
    regrade && progressOf(regrade, "Regrading. Until that has ended, the questions and scores stay as they were.", signal),
    status === "succeeded" && tabs("Assignment", pages.map(([page, text]) => [`assignments/${id}${page}`, text])),
  ];
}
