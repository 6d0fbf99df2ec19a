// A student's attempts, each with its answers and marks.

import { make } from "../dom.js";
import { problemWords } from "../problems.js";
import { badge, line, note } from "./parts.js";
import { feedbackWords } from "./sheet.js";
import { answerText, outOf, promptStart, when } from "./words.js";

function marks({ answers, questions }, asked) {
  const names = [...new Set([...questions.map(({ name }) => name), ...Object.keys(answers)])];
  return names.map((name) => {
    const [at, answer] = [questions.findIndex((each) => each.name === name), Object.hasOwn(answers, name) && answerText(answers[name])];
    const own = asked.find((each) => each.name === name);
    const title = at >= 0 ? `Question ${at + 1} ` : questions.length ? "No longer asked " : "";
    return make("div", { class: "answer" }, make("h4", {}, title, make("code", {}, name), own && make("small", {}, ` ${promptStart(own)}`)), answer && make("pre", {}, answer), at >= 0 && feedbackWords(questions[at]));
  });
}

function earlier(grade, now) {
  const changed = grade.questions.filter(({ name, score }) => now.find((each) => each.name === name)?.score !== score);
  const parts = changed.map(({ name, score, max_score }) => `${name} had ${outOf(score, max_score)}`).join("; ");
  return note(`Before the regrade of ${when(grade.replaced_at)}, this had ${outOf(grade.score, grade.max_score)}${parts && ` (${parts})`}.`);
}

/** `counting` is the id of the one that gives the score. `extra` gives any button for an attempt. */
export function attemptList({ questions: asked }, attempts, counting, { open = false, extra = () => "" } = {}) {
  return attempts.map((attempt, at) => {
    const { id, status, score, max_score, late, created_at, error, earlier_grades, questions } = attempt;
    const outcome = { succeeded: score !== null && outOf(score, max_score), failed: "not marked, and not counted", cancelled: "cancelled" }[status] ?? "being marked";
    const badges = [id === counting && badge("Counts", "open"), late && badge("Late"), earlier_grades.length > 0 && badge("Regraded", "plain")];
    const summary = make("summary", {}, make("strong", {}, `Attempt ${attempt.attempt}: ${outcome}`), ...badges, make("small", {}, when(created_at)));
    const history = earlier_grades.map((grade) => earlier(grade, questions));
    return make("details", { class: "attempt", open: open && at === 0 }, summary, ...(error ? problemWords(error) : []), ...history, ...marks(attempt, asked), line(extra(attempt)));
  });
}
