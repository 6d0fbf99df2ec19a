// Shows the page of the course that the address names.

import { Problem, json } from "../api.js";
import { byId, make } from "../dom.js";
import { problemWords } from "../problems.js";
import { identify, me } from "../session.js";
import { fitTables } from "../tables.js";
import { classPage } from "./class.js";
import { editorPage } from "./editor.js";
import { assignmentHeading } from "./heading.js";
import { linkCards } from "./links.js";
import { listPage } from "./list.js";
import { isInstructor, notes, pathOf, tabs } from "./parts.js";
import { peoplePage } from "./people.js";
import { previewPage } from "./preview.js";
import { studentPage } from "./student.js";
import { submitPage } from "./submit.js";
import { termPage } from "./term.js";

const OF_COURSE = { people: peoplePage, term: termPage };
const OF_ASSIGNMENT = { preview: previewPage, student: studentPage, edit: editorPage };
const back = () => make("a", { href: "#/course", class: "back" }, `← ${courseTitle()}`);
const courseTitle = () => (me.course.title === "local" ? "Your course" : me.course.title);

/** Each page takes the assignment, the student that the address names, and a signal that ends when it is left. */
async function pageAt(signal) {
  const [path, query] = location.hash.slice(2).split("?");
  const [[section, name, part], student] = [path.split("/"), new URLSearchParams(query).get("student")];
  if (section === "course") {
    const page = (isInstructor() && Object.hasOwn(OF_COURSE, name) && OF_COURSE[name]) || listPage;
    const others = isInstructor() && tabs("Course", [["course", "Assignments"], ["course/people", "People"], ["course/term", "Terms"]]);
    return [make("h1", {}, courseTitle()), others, ...linkCards(), ...(await page({ signal, unlinked: name === "unlinked" }))];
  }
  if (name === "new" && isInstructor()) return [back(), make("h1", {}, "New assignment"), ...(await editorPage({ signal }))];
  const [assignment] = await Promise.all([json(pathOf(encodeURIComponent(name)), { signal, patient: true }), me.role === "student" && identify()]);
  const page = me.role === "student" ? submitPage : (Object.hasOwn(OF_ASSIGNMENT, part) && OF_ASSIGNMENT[part]) || classPage;
  const body = assignment.status === "succeeded" ? await page({ assignment, student, signal }) : [];
  return [back(), ...(page === submitPage ? [] : assignmentHeading(assignment, signal)), ...body];
}

export async function showCourse(moved, signal) {
  const main = byId("course");
  if (main.hidden) main.replaceChildren();
  [main.hidden, main.inert] = [false, true];
  const parts = await pageAt(signal).catch((error) => {
    if (signal.aborted) return [];
    if (!(error instanceof Problem)) throw error;
    const gone = error.body.code === "not_found" && [make("p", {}, "It may have been withdrawn, or belong to another course.")];
    return [back(), make("h1", {}, "This cannot be opened"), ...(gone || problemWords(error.body))];
  });
  if (signal.aborted) return;
  main.replaceChildren(make("p", { id: "said", class: "banner done", role: "status", hidden: !notes.said }, notes.said), ...parts.filter(Boolean));
  [notes.said, main.inert] = ["", false];
  fitTables(main, signal);
  document.title = `${main.querySelector("h1").textContent} · Wilks`;
  if (moved) main.focus({ preventScroll: true }), scrollTo(0, 0);
}
