// A student's page of an assignment: answer, check how the answers read, hand them in, and see their marks.

import { Problem, isUnfinished, json, posting, settled } from "../api.js";
import { button, make, spelt } from "../dom.js";
import { attemptList } from "./attempts.js";
import { dataCard } from "./data.js";
import { action, attempt, card, factsOf, line, note, pathOf, stateBadge } from "./parts.js";
import { answerSheet, readingWords } from "./sheet.js";
import { figure, outOf, when } from "./words.js";

export const attemptsOf = (id, query, signal) => json(`${pathOf(id)}/submissions?${new URLSearchParams({ ...query, limit: 1000 })}`, { signal, patient: true });

/** Why no more work can be handed in, if that is so. */
function barrier({ state, standing }) {
  if (state === "archived") return "This assignment is archived, and takes no more work.";
  if (state === "closed") return "The deadline has passed. Your instructor can give you an extension.";
  return standing.attempts_left === 0 && "You have used all your attempts. Your instructor can allow more.";
}

function summary(assignment) {
  const { title, standing: { score, override, late }, max_score, mended_at } = assignment;
  const source = override ? ` Your instructor set it${override.comment ? `: ${override.comment}` : "."}` : late ? " That is after the deduction for lateness." : "";
  return [
    line(make("h1", {}, title), stateBadge(assignment)),
    factsOf(assignment),
    score !== null && make("p", { class: "standing prompt" }, make("strong", {}, `Your score: ${outOf(score, max_score)}.`), source),
    mended_at && assignment.regraded && note(`The questions were changed on ${when(mended_at)}, and your attempts were marked again.`),
  ].filter(Boolean);
}

export async function submitPage({ assignment, signal }) {
  const [{ id }, top, review, history, controls] = [assignment, make("div"), make("div"), make("div"), make("div", { class: "line" })];
  const outcome = make("p", { id: "outcome-of-attempt", class: "standing", role: "status", tabindex: -1, hidden: true });
  let attempts = await attemptsOf(id, {}, signal);
  const spent = () => attempts.filter((each) => isUnfinished(each) || each.status === "succeeded");
  const sheet = await answerSheet(assignment, spent()[0], signal, () => (review.replaceChildren(), (controls.hidden = false), (outcome.hidden ||= !attempts.some(isUnfinished))));
  const tell = (text) => Object.assign(outcome, { textContent: text, hidden: false });

  function show(marked = attempts.find(({ status }) => status === "succeeded")) {
    const reuse = (own) => button("Put these answers in the fields", () => (sheet.use(own.answers), sheet.showMarks(own), sheet.parts[0].element.scrollIntoView()), { class: "link" });
    top.replaceChildren(...summary({ ...assignment, regraded: attempts.some(({ earlier_grades }) => earlier_grades.length) }));
    history.replaceChildren(attempts.length ? card("Your attempts", ...attemptList(assignment, attempts, !assignment.standing.override && assignment.standing.submission, { extra: reuse })) : "");
    controls.replaceChildren(barrier(assignment) ? make("p", {}, barrier(assignment)) : action("Check and hand in…", check, { class: false }), sheet.status);
    review.replaceChildren();
    controls.hidden = false;
    sheet.showMarks(marked);
  }

  async function reload(marked) {
    [assignment, attempts] = await Promise.all([json(pathOf(id), { signal, patient: true }), attemptsOf(id, {}, signal)]);
    show(marked);
  }

  /** Waits for an attempt's marks. The server gives back an earlier attempt if the answers are the same. */
  async function marking(path, options) {
    const known = attempts.filter(({ status }) => status === "succeeded").map((each) => each.id);
    tell("Marking is under way. You can leave this page, and come back for the marks.");
    const found = await settled(path, { ...options, signal }).catch((error) => ((outcome.hidden = true), Promise.reject(error)));
    await reload(found);
    const score = outOf(found.score, found.max_score);
    tell(known.includes(found.id) ? `These are the answers of attempt ${found.attempt}, which has ${score}. No attempt was used.` : `Attempt ${found.attempt}: ${score}. Each question now shows its marks.`).focus();
  }

  async function check() {
    const [answers, readings, { revision, ...fresh }] = [sheet.answers(), await sheet.save(), await json(pathOf(id), { signal })];
    if (revision !== assignment.revision) throw new Problem({ detail: "Your instructor has just changed the questions.", hint: "Your draft is saved. Go back to the course, and open this assignment again." });
    const faulty = Object.values(readings).find(({ problem }) => problem);
    if (faulty) throw new Problem({ field: faulty.problem.field, detail: `${faulty.problem.detail} Mend it or leave it blank, and check again.` });
    if (!Object.keys(readings).length) throw new Problem({ detail: "Answer at least one question first." });
    const items = sheet.parts.map(({ question: { name } }) => make("li", {}, ...(Object.hasOwn(readings, name) ? readingWords(readings[name]) : [make("p", { class: "blank" }, "Not answered")])));
    const twin = spent().slice(0, fresh.counts === "last" ? 1 : undefined).find((each) => !each.late && spelt(each.answers) === spelt(answers));
    const cost = twin ? `These are the answers of attempt ${twin.attempt}, so they cost nothing.` : `This is attempt ${fresh.standing.attempts_used + 1}${fresh.attempts ? ` of ${fresh.attempts}` : ""}.`;
    const late = fresh.state === "late" && !twin ? ` It is late, and keeps ${figure(100 * fresh.late_credit)}% of its score.` : "";
    const handIn = action("Hand in", () => marking(`${pathOf(id)}/submissions`, posting({ answers })), { class: false });
    const panel = card("How your answers were read", make("ol", { class: "readings" }, ...items), make("p", {}, cost + late), line(handIn, button("Keep working", () => show())));
    review.replaceChildren(Object.assign(panel, { tabIndex: -1 }));
    outcome.hidden = controls.hidden = true;
    panel.focus();
  }

  show();
  for (const waiting of attempts.filter(isUnfinished).slice(0, 1)) attempt(outcome, () => marking(`${pathOf(id)}/submissions/${waiting.id}`));
  return [top, dataCard(assignment), ...sheet.parts.map(({ element }) => element), review, outcome, controls, history];
}
