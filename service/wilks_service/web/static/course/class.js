// How the class is getting on with an assignment, by question and by student.

import { Problem, call, json } from "../api.js";
import { make, menu, saveFile } from "../dom.js";
import { me } from "../session.js";
import { action, asStudent, badge, card, isInstructor, line, note, pathOf, refresh, rowsOf } from "./parts.js";
import { DELIVERIES, PROGRESS, VERDICTS, calledBy, counted, figure, outOf, promptStart } from "./words.js";

const SIGNS = { correct: "✓", partly_correct: "½", incorrect: "✗", unanswered: "–" };
const FILTERS = {
  "Everyone": () => true,
  "Not started": ({ progress }) => progress === "not_started",
  "Nothing handed in": ({ attempts_used }) => !attempts_used,
  "Handed in": ({ attempts_used }) => attempts_used > 0,
  "Late": ({ late }) => late,
  "Refused by the LMS": ({ delivery }) => delivery?.status === "refused",
};
let fetched;

/** Asks the LMS for its class list, once for each visit. Gives why that failed, if it did. */
export const fetchClassList = () =>
  (fetched ??= json("/v1/lti/students", { method: "POST" }).then((students) => ({ students }), (error) => (error instanceof Problem ? { failure: error.body } : Promise.reject(error))));

/** Says which students the LMS has not told of, and draws the page again if it tells of more than `known`. */
export function classListNote(known, signal) {
  const holder = note();
  if (me.from_launch) {
    fetchClassList().then(({ students, failure }) => {
      if (failure) holder.textContent = `${failure.detail} ${failure.hint ?? ""}`;
      else if (students.length > known && !signal.aborted) (students.length = 0), refresh();
    });
  }
  return holder;
}

export const resend = (id, student) => async () => (await call(`${pathOf(id)}/deliveries${asStudent(student)}`, { method: "POST" }), refresh("Sending to the LMS again."));

/** Sorts students by name, and gives a link to each. Two of one name are told apart by their ids. */
export function studentLinks(id, students) {
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  students.sort((one, other) => compare(calledBy(one), calledBy(other)) || compare(one.student, other.student));
  const isShared = (own, at) => [students[at - 1], students[at + 1]].some((other) => other && calledBy(other) === calledBy(own));
  const words = new Map(students.map((own, at) => [own.student, [calledBy(own), isShared(own, at) && own.student !== calledBy(own) && own.student]]));
  return (student) => {
    const [called, apart] = words.get(student);
    return make("a", { href: `#/assignments/${id}/student${asStudent(student)}` }, called, apart && make("small", {}, ` ${apart}`));
  };
}

function questionTable(assignment, questions, linkTo) {
  const slip = ({ label, students }) => make("details", {}, make("summary", {}, `${label}: ${students.length}`), ...students.map((name) => make("div", {}, linkTo(name))));
  const rows = questions.map(({ name, verdicts, correct_at_first, slips }, at) => [
    [`${at + 1}. `, make("code", {}, name), make("small", {}, ` ${promptStart(assignment.questions[at])}`)],
    ...Object.keys(VERDICTS).map((verdict) => verdicts[verdict]),
    correct_at_first,
    slips.length ? slips.map(slip) : "None",
  ]);
  return card("Questions", rowsOf(["Question", ...Object.values(VERDICTS), "Right first time", "Slips, in any attempt"], rows, "Questions"), note("The first four columns count the attempts that give the scores."));
}

function studentTable({ id, max_score }, students, linkTo) {
  const withLms = students.some(({ delivery }) => delivery);
  const sign = ({ status }, at) => make("span", { class: `sign ${status}`, role: "img", title: `Question ${at + 1}: ${VERDICTS[status]}` }, SIGNS[status]);
  const rows = students.map((own) => [
    linkTo(own.student),
    [PROGRESS[own.progress], own.late && badge("Late"), own.extended && badge("Extension", "plain")],
    own.attempts_used,
    [own.score !== null && make("span", { class: "score" }, outOf(own.score, max_score)), own.override && badge("By hand", "plain")],
    own.questions.map(sign),
    ...(withLms ? [own.delivery ? make("span", { class: `sent ${own.delivery.status}` }, DELIVERIES[own.delivery.status]) : "Link not opened"] : []),
  ]);
  const whole = rowsOf(["Student", "Progress", "Attempts", "Score", "Questions", ...(withLms ? ["LMS"] : [])], rows, "Students");
  const input = () => {
    const [text, test] = [search.value.trim().toLowerCase(), FILTERS[shown.value]];
    whole.querySelectorAll("tbody tr").forEach((row, at) => (row.hidden = !(test(students[at]) && `${calledBy(students[at])} ${students[at].student}`.toLowerCase().includes(text))));
  };
  const search = make("input", { type: "search", "aria-label": "Find a student", placeholder: "Find a student", input });
  const shown = menu(Object.entries(FILTERS).filter(([, test]) => students.some(test)).map(([name, test]) => [name, `${name} (${students.filter(test).length})`]), "Everyone", { "aria-label": "Show", input });
  const download = action("Download the gradebook", async () => saveFile(await call(`${pathOf(id)}/gradebook`), "gradebook.csv"));
  return card("Students", line(search, shown, download), whole);
}

export async function classPage({ assignment, signal }) {
  const { students, questions } = await json(`${pathOf(assignment.id)}/class`, { signal, patient: true });
  const [linkTo, unknown] = [studentLinks(assignment.id, students), classListNote(students.length, signal)];
  if (!students.length) return [make("p", {}, "The course has no students yet. ", isInstructor() && !me.from_launch && make("a", { href: "#/course/people" }, "Add the class.")), unknown];
  const [scores, refused] = [students.map(({ score }) => score).filter((score) => score !== null), students.filter(FILTERS["Refused by the LMS"])];
  const tile = (value, label) => make("div", {}, make("strong", {}, value), make("small", {}, label));
  const mean = scores.length ? figure(scores.reduce((sum, score) => sum + score) / scores.length) : "–";
  const refusals = refused.map(({ student, delivery }) => make("li", {}, linkTo(student), `: ${delivery.error}`));
  return [
    make("div", { class: "tiles" }, tile(`${students.filter(FILTERS["Handed in"]).length} of ${students.length}`, "handed in"), tile(students.filter(FILTERS["Not started"]).length, "not started"), tile(mean, `mean score, of ${figure(assignment.max_score)}`)),
    unknown,
    refused.length > 0 && make("div", { class: "problem" }, make("p", {}, `The LMS refused ${counted(refused.length, "score")}.`), make("ul", {}, ...refusals.slice(0, 10)), line(action("Send the scores again", resend(assignment.id)))),
    scores.length > 0 && questionTable(assignment, questions, linkTo),
    studentTable(assignment, students, linkTo),
  ];
}
