// Sets an assignment's questions and rules. Once work is in, saving first shows whose scores would change.

import { describedData } from "../analyses.js";
import { Problem, json, posting, sending, settled } from "../api.js";
import { button, make } from "../dom.js";
import { subjectOf } from "../history.js";
import { adopt } from "../running.js";
import { titleOf } from "../wording.js";
import { studentLinks } from "./class.js";
import { putData, toWorkbench } from "./data.js";
import { changesOf, dropEdit, editOf, hasEdits, keepEdits } from "./edits.js";
import { setErrand } from "./errand.js";
import { create } from "./list.js";
import { action, card, field, form, go, graveAction, line, note, pathOf, refresh, rowsOf } from "./parts.js";
import { acceptanceWords, warningsOf } from "./preview.js";
import { controlsOf, markingOptions, rulesCard } from "./settings.js";
import { KINDS, counted, figure, outOf } from "./words.js";

/** The server leaves these out of a definition, and needs them back to undo a change. */
const USUAL = { counts: "best", workbench: true };
const errandOf = ({ id, definition }, replacing) => ({ page: location.hash.slice(2), title: definition.title || "New assignment", asking: id, replacing });

/** A reference by which the instructor can analyse a dataset of the assignment, whose own upload may be gone. */
async function usable(edit, reference, name) {
  if (typeof reference !== "string" || !name) return reference;
  // The route gives each member their own version of personal data, and questions are set on the original.
  const { id } = await json(`${pathOf(edit.id)}/data/${name}?original=true`, { method: "POST" });
  if (name === "data") edit.dataId = id;
  return id;
}

async function addQuestion(edit) {
  const data = await usable(edit, edit.definition.data, edit.base.data && "data");
  await toWorkbench(errandOf(edit), async () => data && putData(await describedData(data)));
}

async function changeAnswer(edit, { name, analysis, request }, asked) {
  const [own, isSaved] = [request.data ?? (asked?.datasets.length === 0 ? undefined : edit.definition.data), !Object.hasOwn(edit.picked, name)];
  const data = await usable(edit, own, request.data ? isSaved && asked?.datasets[0] : edit.base.data && "data");
  await toWorkbench(errandOf(edit, name), () => adopt(analysis, { ...request, data }, "The question's analysis has"));
}

function questionCard(edit, question, at, assignment, redraw) {
  const { questions, personal } = edit.definition;
  const [asked, prefix] = [assignment?.questions.find(({ name }) => name === question.name), `questions[${at}].`];
  const [kind, isPicked] = [question.kind ?? asked?.kind, Object.hasOwn(edit.picked, question.name)];
  const prompt = make("textarea", { rows: 2, maxlength: 10_000, "data-field": `questions[${at}]`, input: () => (question.prompt = prompt.value || undefined) }, question.prompt);
  const move = (text, to) => questions[to] && button(text, () => (questions.splice(to, 0, ...questions.splice(at, 1)), redraw()), { class: "link", "aria-label": `${text}: question ${at + 1}` });
  const remove = graveAction("Remove", "Remove the question", () => (questions.splice(at, 1), redraw()), { class: "link" });
  const saved = !isPicked && Object.hasOwn(edit.accepts, question.name) && edit.accepts[question.name];
  return make("fieldset", { class: "question" }, make("legend", {}, `Question ${at + 1}`),
    field("Prompt", prompt),
    make("div", { class: "fields wide" }, field("Points", controlsOf(question, prefix).number("points", { max: 10_000, required: true }, { usual: 1 }))),
    note(`${isPicked ? edit.picked[question.name] : (KINDS[kind] ?? "An answer")}, from “${titleOf(question.analysis)}” of `, make("code", {}, subjectOf(question.request))),
    question.request.data && note(`This uses other data than the first question${personal ? ", and every student gets the same" : ""}.`),
    saved && make("details", {}, make("summary", {}, `What it accepts, as saved${personal ? ", on the original data" : ""}`), make("div", { class: "key" }, ...acceptanceWords(saved))),
    markingOptions(question, kind, prefix, Boolean(asked && assignment.submitted)),
    line(action("Change its analysis or answer", () => changeAnswer(edit, question, asked)), move("Move up", at - 1), move("Move down", at + 1), remove),
  );
}

function regradeCard({ id, max_score: before }, { changes, unchanged, max_score: after, warnings }, ...buttons) {
  const linkTo = studentLinks(id, changes);
  const outcome = (each) => (each.after === null ? ["Has just handed in", ""] : [outOf(each.after, after), (each.after > each.before ? "+" : "") + figure(each.after - each.before)]);
  const rows = changes.map((each) => [linkTo(each.student), outOf(each.before, before), ...outcome(each)]);
  const total = before === after ? "" : ` The total goes from ${figure(before)} to ${figure(after)} points, for everyone.`;
  return card("What this would change",
    make("p", {}, `${changes.length ? counted(changes.length, "score") : "No score"} would change, and ${unchanged} would not.${total}`),
    rows.length > 0 && rowsOf(["Student", "Now", "After", "Change"], rows, "Scores that would change"),
    ...warningsOf(warnings),
    note("Attempts and students' data stay as they are. The earlier scores stay on record, and an LMS gets the new ones."),
    line(...buttons),
  );
}

export async function editorPage({ assignment, signal }) {
  const edit = await editOf(assignment?.id ?? "new", signal);
  const [{ id, definition }, list, review] = [edit, make("div"), make("div")];
  const [status, bar] = [make("span", { class: "note", role: "status" }), make("progress", { max: 1, hidden: true, "aria-label": "Progress" })];
  const discard = graveAction("Discard the changes", "Discard them for good", () => (dropEdit(id), refresh()));
  const controls = make("div", { class: "line saving-bar" }, make("button", {}, assignment?.submitted ? "Review and save…" : "Save"), discard, status, bar);
  setErrand(null);

  function edited() {
    keepEdits();
    review.replaceChildren();
    [controls.hidden, discard.hidden, status.textContent] = [false, !hasEdits(id), hasEdits(id) ? "Not saved yet." : ""];
  }
  function redraw() {
    list.replaceChildren(...definition.questions.map((question, at) => questionCard(edit, question, at, assignment, redraw)));
    edited();
  }
  async function working(job) {
    [bar.hidden, status.textContent] = [false, "Working out the answers…"];
    bar.removeAttribute("value");
    return job(({ progress }) => progress && (bar.value = progress)).finally(() => ([bar.hidden, status.textContent] = [true, "Not saved yet."]));
  }
  const saved = (own, said) => (dropEdit(id), signal.aborted || go(`assignments/${own}${assignment?.submitted ? "" : "/preview"}`, said));

  async function save() {
    if (!definition.questions.length) throw new Problem({ detail: "Add a question first." });
    if (!assignment) return saved((await working((shown) => create(definition, shown))).id, "Saved. Students cannot see it until you publish it.");
    const changes = Object.fromEntries(Object.entries(changesOf(edit)).map(([name, value]) => [name, value ?? USUAL[name] ?? null]));
    const body = { ...changes, revision: edit.revision };
    const apply = (said) => working((shown) => settled(pathOf(id), sending("PATCH", body), shown)).then(() => saved(id, said));
    const { submitted } = await json(pathOf(id), { signal });
    if (!submitted || !(changes.questions || changes.counts)) return apply("Saved.");
    const preview = await working((shown) => settled(`${pathOf(id)}/regrade-previews`, { ...posting(body), signal }, shown));
    const confirm = action("Save and regrade", () => apply("Saved, and all work is regraded."), { class: false });
    review.replaceChildren(Object.assign(regradeCard(assignment, preview, confirm, button("Keep editing", edited)), { tabIndex: -1 }));
    controls.hidden = true;
    review.firstChild.focus();
  }

  redraw();
  const whole = form(save,
    field("Title", controlsOf(definition).text("title", { required: true })),
    list,
    line(action("Add a question", () => addQuestion(edit)), make("span", { class: "note" }, "You run an analysis in the workbench, and pick the answer from its result.")),
    rulesCard(definition, Boolean(assignment?.published || assignment?.submitted)),
    review,
    controls,
  );
  whole.addEventListener("input", edited);
  // A box that is at fault may be folded away.
  whole.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
  return [whole];
}
