// The course's assignments, and an instructor's ways to add one.

import { Problem, call, isUnfinished, json, posting, settled, upload } from "../api.js";
import { make } from "../dom.js";
import { me } from "../session.js";
import { hasEdits } from "./edits.js";
import { linkButtons } from "./heading.js";
import { action, badge, card, factsOf, fileChooser, go, isInstructor, line, note, pathOf, refresh, stateBadge } from "./parts.js";
import { PROGRESS, counted, outOf } from "./words.js";

/** Sets an assignment, unpublished. One whose questions prove broken is not kept. */
export async function create(definition, onProgress = () => {}) {
  let id;
  try {
    return await settled("/v1/assignments", posting({ ...definition, published: false, archived: false }), (found) => ((id = found.id), onProgress(found)));
  } catch (error) {
    if (id) await call(pathOf(id), { method: "DELETE" });
    throw error;
  }
}

const add = async (definition) => go(`assignments/${(await create(definition)).id}/edit`, "Added. Set its dates, preview it, and publish it when it is ready.");

async function importFile(file) {
  const definition = await file.text().then(JSON.parse).catch(() => undefined);
  if (!definition?.questions) throw new Problem({ detail: "This is not an assignment's file.", hint: "Choose one that was saved with Export." });
  // An upload can be ten times as large as a request.
  const { columns, levels = {}, ...options } = definition.data?.columns ? definition.data : {};
  if (columns && !Object.keys(options).length) definition.data = (await upload(JSON.stringify({ columns, levels }), { name: file.name.slice(0, 200) })).id;
  await add(definition);
}

function entry(assignment) {
  const { id, title, standing, max_score } = assignment;
  const score = standing?.score != null && make("strong", { class: "score" }, outOf(standing.score, max_score));
  const top = line(make("h2", {}, make("a", { href: `#/assignments/${id}` }, title)), stateBadge(assignment), standing && badge(PROGRESS[standing.progress], "plain"), hasEdits(id) && badge("Changes not saved"), score);
  return make("li", { class: "card" }, top, assignment.status === "succeeded" && factsOf(assignment), me.linking && line(...linkButtons(assignment)));
}

function additions(examples, isEmpty) {
  const ready = examples.map((example) => action(example.title, () => add(example), { class: "chip", title: `${counted(example.questions.length, "question")} on the ${example.data.example} data` }));
  const start = make("a", { href: "#/assignments/new", class: me.linking && !isEmpty ? "button quiet" : "button" }, hasEdits("new") ? "Go on with the new assignment" : "New assignment");
  const earlier = me.from_launch && make("a", { href: "#/course/term", class: "link" }, "Copy from an earlier course");
  return card("Add an assignment", line(start, fileChooser("Import a file", importFile), earlier), line(make("span", { class: "note" }, "Or take a ready one:"), ...ready));
}

export async function listPage({ signal, unlinked }) {
  const patiently = { signal, patient: true };
  const [all, examples] = await Promise.all([json("/v1/assignments?limit=1000", patiently), isInstructor() && json("/v1/example-assignments", patiently)]);
  const [current, archived] = [false, true].map((wanted) => all.filter((each) => each.archived === wanted).map(entry));
  for (const { id } of all.filter(isUnfinished).slice(0, 1)) settled(pathOf(id), { signal }).catch(() => {}).then(() => signal.aborted || refresh());
  return [
    unlinked && make("p", { class: "banner" }, "This link's assignment was deleted, or belongs to another course. If this course is a copy, copy its assignments under Terms, and the link will work."),
    me.linking && make("p", { class: "banner" }, "Choose the assignment that this part of your course's site is to open."),
    me.role === "student" && me.from_launch && note("A score reaches your gradebook once you have opened the assignment from its own link in your course's site."),
    current.length ? make("ul", { class: "assignments" }, ...current) : make("p", {}, isInstructor() ? "There are no assignments yet." : "No assignment is open just now."),
    examples && additions(examples, !current.length),
    archived.length > 0 && make("details", {}, make("summary", {}, `Archived (${archived.length})`), make("ul", { class: "assignments" }, ...archived)),
  ];
}
