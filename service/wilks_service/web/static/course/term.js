// Starts a term from the assignments of an earlier one.

import { Problem, hasKey, json, posting, sending, settled } from "../api.js";
import { make } from "../dom.js";
import { identify, me, useSession } from "../session.js";
import { showLinks } from "./links.js";
import { card, checkbox, field, form, go, line, note, pathOf, tick } from "./parts.js";
import { firstLinkCard } from "./people.js";
import { counted } from "./words.js";

const COPIES = "The copies are not published, and have no dates, students or attempts.";

function ticks(assignments) {
  const boxes = assignments.map(({ copied }) => checkbox(!copied));
  const element = make("div", { class: "ticks column" }, ...assignments.map(({ title, copied, archived }, at) => tick(title + (copied ? " (copied already)" : archived ? " (archived)" : ""), boxes[at])));
  return { element, ids: () => assignments.filter((_, at) => boxes[at].checked).map(({ id }) => id) };
}

function newCourseCard(assignments) {
  const [title, chosen] = [make("input", { required: true, maxlength: 200, "data-field": "title" }), ticks(assignments)];
  async function start() {
    const course = await json("/v1/courses", posting({ title: title.value.trim(), assignments: chosen.ids() }));
    showLinks([{ name: `You, in ${course.title}`, role: course.id, link: course.instructor.link }], { advice: "Keep it, and open it to work in the new course. Your link to this course goes on working." });
  }
  return card("Start a new term", form(start, field("Title of the new course", title), chosen.element, note(`${COPIES} This course stays as it is.`), line(make("button", {}, "Make the course"))));
}

function earlierCard(assignments) {
  const chosen = ticks(assignments);
  async function copy() {
    const ids = chosen.ids();
    if (!ids.length) throw new Problem({ detail: "Tick the assignments to copy." });
    for (const id of ids) await settled(`${pathOf(id)}/copies`, { method: "POST" });
    go("course", `Copied ${counted(ids.length, "assignment")}. Set the dates, and publish each.`);
  }
  return card(`From “${assignments[0].course.title}”`, form(copy, chosen.element, line(make("button", {}, "Copy into this course"))));
}

function joinCard() {
  const key = make("input", { type: "password", required: true, "data-field": "key" });
  async function join() {
    useSession((await json("/v1/lti/course", sending("PUT", { key: /wilks_[\w-]+/.exec(key.value)?.[0] ?? key.value }))).token);
    await identify();
    go("course", `Your LMS's course now uses “${me.course.title}”.`);
  }
  return card("Use a course that is already in Wilks", note("The two then share their assignments, students and scores."), form(join, field("An instructor's link or key to it", key), line(make("button", { class: "quiet" }, "Use that course"))));
}

export async function termPage({ signal }) {
  const patiently = { signal, patient: true };
  if (!hasKey()) return [firstLinkCard()];
  if (!me.from_launch) return [newCourseCard((await json("/v1/assignments?limit=1000", patiently)).filter(({ status }) => status === "succeeded").reverse())];
  const courses = [...Map.groupBy(await json("/v1/earlier-assignments", patiently), ({ course }) => course.id).values()].reverse();
  return [
    make("p", {}, `Each course of your LMS has its own course here. In a new one, this page offers the assignments that you set in earlier ones. ${COPIES} Links that the LMS copied with its course then lead to them.`),
    ...courses.map(earlierCard),
    !courses.length && note("You have set none in other courses. For a colleague's, have them export it, and import the file."),
    me.linking && joinCard(),
  ];
}
