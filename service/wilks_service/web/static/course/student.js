// One student's work on an assignment, where an instructor gives an extension or sets a score.

import { Problem, call, json, sending } from "../api.js";
import { make } from "../dom.js";
import { attemptList } from "./attempts.js";
import { resend } from "./class.js";
import { action, asStudent, badge, card, field, form, isInstructor, line, note, pathOf, refresh } from "./parts.js";
import { attemptsOf } from "./submit.js";
import { DELIVERIES, PROGRESS, ZONE, calledBy, counted, figure, localTime, momentOf, outOf, when } from "./words.js";

const removal = (text, path, said) => action(text, async () => (await call(path, { method: "DELETE" }), refresh(said)));

function extensionCard({ attempts, due_at }, own, granted, path) {
  if (!attempts && !due_at) return card("Extension", note("The assignment has no deadline and no limit of attempts, so there is nothing to extend."));
  const most = make("input", { type: "number", min: attempts + 1, step: 1, value: granted.attempts > attempts ? granted.attempts : "", "data-field": "attempts" });
  const due = make("input", { type: "datetime-local", min: localTime(due_at), value: localTime(granted.due_at), "data-field": "due_at" });
  const grant = async () => {
    if (!most.value && !due.value) throw new Problem({ detail: "Give a later deadline, or more attempts." });
    await call(path, sending("PUT", { attempts: most.value ? Number(most.value) : null, due_at: momentOf(due.value) }));
    refresh(`${calledBy(own)} has the extension.`);
  };
  const controls = [due_at && field("Their deadline", due, `Your time (${ZONE}). Late work handed in by then loses its penalty.`), attempts && field("Their attempts, in all", most, `The class has ${attempts}.`)];
  return card("Extension", form(grant, ...controls, line(make("button", { class: "quiet" }, "Give the extension"), own.extended && removal("Take it back", path, "The extension is taken back."))));
}

function scoreCard({ max_score }, own, path) {
  const score = make("input", { type: "number", min: 0, max: max_score, step: "any", required: true, value: own.override?.score, "data-field": "score" });
  const comment = make("textarea", { rows: 2, maxlength: 2000 }, own.override?.comment);
  const set = async () => (await call(path, sending("PUT", { score: Number(score.value), comment: comment.value.trim() })), refresh("The score is set."));
  const controls = [field(`Score, of ${figure(max_score)}`, score, "It counts in place of every attempt, later ones too, until you remove it."), field("Comment", comment, "The student sees it.")];
  return card("Set the score by hand", form(set, ...controls, line(make("button", { class: "quiet" }, "Set the score"), own.override && removal("Remove it", path, "Their attempts count again."))));
}

function deliveryLine(id, { student, delivery: { status, error, sent_at } }) {
  const words = `LMS: ${DELIVERIES[status].toLowerCase()}${status === "delivered" && sent_at ? ` on ${when(sent_at)}` : ""}. ${error ?? ""}`;
  return make("div", { class: status === "refused" ? "problem" : "note" }, line(words, status !== "no_score" && action("Send it again", resend(id, student))));
}

export async function studentPage({ assignment, student, signal }) {
  const [{ id, max_score }, query, patiently] = [assignment, asStudent(student), { signal, patient: true }];
  const extension = `${pathOf(id)}/extension${query}`;
  const [{ students }, attempts, granted] = await Promise.all([json(`${pathOf(id)}/class`, patiently), attemptsOf(id, { student }, signal), json(extension, patiently)]);
  const own = students.find((each) => each.student === student);
  const facts = [
    own.score !== null && `Score: ${outOf(own.score, max_score)}${own.override ? ", set by hand" : ""}`,
    `${counted(own.attempts_used, "attempt")} used${own.attempts_left === null ? "" : `, ${own.attempts_left} left`}`,
    own.due_at && `Due ${when(own.due_at)}`,
  ];
  return [
    line(make("h2", {}, calledBy(own)), own.student !== calledBy(own) && make("small", {}, own.student), badge(PROGRESS[own.progress], "plain"), make("a", { href: `#/assignments/${id}/preview${query}`, class: "link" }, isInstructor() ? "Their data and key" : "Their data")),
    make("ul", { class: "facts" }, ...facts.filter(Boolean).map((fact) => make("li", {}, fact))),
    own.delivery && deliveryLine(id, own),
    attempts.length > 0 && card("Attempts", ...attemptList(assignment, attempts, !own.override && own.submission, { open: true })),
    isInstructor() && make("div", { class: "pair" }, extensionCard(assignment, own, granted, extension), scoreCard(assignment, own, `${pathOf(id)}/score${query}`)),
  ];
}
