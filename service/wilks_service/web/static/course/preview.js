// An assignment as any student gets it, with that student's key beside each question.

import { json, posting } from "../api.js";
import { make, menu } from "../dom.js";
import { coded, prose } from "../wording.js";
import { dataCard } from "./data.js";
import { action, asStudent, field, go, isInstructor, line, note, pathOf, rowsOf } from "./parts.js";
import { answerSheet } from "./sheet.js";
import { calledBy, outOf } from "./words.js";

/** Questions that share an analysis share its warnings, and each is shown once. */
export function warningsOf(notices) {
  const parts = notices.map(({ message }) => /^Question (`.*?`): (.*)/s.exec(message) ?? ["", "", message]);
  const worded = ([text, own]) => `${own.length > 1 ? "Questions" : "Question"} ${own.map(([, name]) => name).join(", ")}: ${text}`;
  return [...Map.groupBy(parts, ([, , text]) => text)].map((group) => make("p", { class: "warning" }, ...prose(worded(group))));
}

export function acceptanceWords({ summary, numbers }) {
  const slipsOf = ({ slips }) => (slips.length ? slips.map(({ label, values }) => make("div", {}, `${label}: ${values}`)) : "None");
  const rows = numbers.map((number) => [number.label, make("strong", {}, number.value), number.passes, slipsOf(number)]);
  return [rows.length > 0 && rowsOf(["", "Answer", "Passes", "Slips that it catches"], rows, "What passes"), ...summary.map((text) => make("p", {}, ...coded(text)))];
}

export async function previewPage({ assignment, student, signal }) {
  const [{ id }, patiently] = [assignment, { signal, patient: true }];
  const outcome = make("p", { class: "standing", role: "status", hidden: true });
  const [students, key, sheet] = await Promise.all([
    json("/v1/students", patiently),
    isInstructor() && json(`${pathOf(id)}/key${asStudent(student) || "?own=true"}`, patiently),
    answerSheet(assignment, undefined, signal, () => (outcome.hidden = true)),
  ]);
  const choices = students.map((each) => [each.name, each.display_name && !each.lms_user && each.display_name !== each.name ? `${each.display_name} (${each.name})` : calledBy(each)]);
  const change = ({ target }) => go(`assignments/${id}/preview${asStudent(target.value)}`);
  const who = menu([["", "Yourself, as if you were a student"], ...choices.sort(([, one], [, other]) => one.localeCompare(other))], student ?? "", { change });
  for (const { question, element } of key ? sheet.parts : []) element.append(make("div", { class: "key" }, make("h3", {}, "The key, which students never see"), ...acceptanceWords(key.accepts[question.name])));
  async function mark() {
    const answers = sheet.answers();
    const grade = await json(`${pathOf(id)}/trials`, { ...posting({ answers, student }), signal });
    sheet.showMarks({ ...grade, answers });
    Object.assign(outcome, { hidden: false, textContent: `These answers would get ${outOf(grade.score, grade.max_score)}. Nothing was recorded.` });
  }
  return [
    field("Preview as", who),
    key && note(key.about),
    ...warningsOf(assignment.warnings),
    dataCard(assignment, student),
    ...sheet.parts.map(({ element }) => element),
    outcome,
    line(action("Try these answers", mark, { class: false })),
  ];
}
