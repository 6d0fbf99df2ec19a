// The student's page: get the data, answer, see feedback. Staff see the same, and their submissions are trials.
import { FIELDS } from "./fields.js";
import { Refused, api, byId, counted, element, finished, guarded, json, pause, session } from "./session.js";

const button = (label, action) => element("button", { type: "button", onclick: guarded(action) }, label);
const points = (score, most) => `${Number(score.toFixed(2))} of ${counted(most, "point")}`;

async function download(path, name) {
  let reply;
  while ((reply = await api("GET", path)).status === 202) await pause();
  element("a", { href: URL.createObjectURL(await reply.blob()), download: `${name}.csv` }).click();
}

function rulesOf({ max_score, due_at, late_credit, attempts, counts, personal }) {
  const late = late_credit === null ? "" : `; late work keeps ${Math.round(100 * late_credit)}%`;
  return [
    counted(max_score, "point"),
    due_at && `due ${new Date(due_at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}${late}`,
    attempts && counted(attempts, "attempt"),
    attempts !== 1 && `the ${counts} attempt counts`,
    personal && "your data are your own",
    session.role !== "student" && "your submissions are trials, and are not sent to the gradebook",
  ].filter(Boolean).join(" · ");
}

function ask(question, several) {
  const field = FIELDS[question.kind](question);
  const feedback = element("p", { hidden: true });
  const uses = several && question.datasets.length ? ` · uses ${question.datasets.join(", ")}` : "";
  const note = element("span", { className: "quiet" }, ` · ${counted(question.points, "point")}${uses}`);
  const levels = Object.entries(question.reference_levels).map(([name, level]) => `${name} = ${level}`).join(", ");
  const references = element("p", { className: "quiet", hidden: !levels }, `Reference levels: ${levels}`);
  byId("questions").append(element("fieldset", {},
    element("legend", {}, question.name, note),
    element("p", { className: "lines" }, question.prompt), references, ...field.nodes, feedback));
  return [question.name, { ...field, feedback }];
}

function show(submission, asked) {
  for (const found of submission.questions) {
    const textContent = `${points(found.score, found.max_score)}. ${found.feedback}`;
    Object.assign(asked.get(found.name).feedback, { hidden: false, className: `feedback ${found.status}`, textContent });
  }
  const left = submission.attempts_left === null ? "" : ` ${counted(submission.attempts_left, "attempt")} left.`;
  const score = `${points(submission.score, submission.max_score)}${submission.late ? ", late" : ""}`;
  Object.assign(byId("score"), { hidden: false, textContent: `Attempt ${submission.attempt}: ${score}.${left}` });
  byId("submit").disabled = submission.attempts_left === 0;
}

async function open(id) {
  const path = `/v1/assignments/${id}`;
  const assignment = await json("GET", path);
  const files = Object.entries(assignment.datasets);
  if (session.role !== "student") files.push(["gradebook", `${path}/gradebook`]);
  document.title = byId("title").textContent = assignment.title;
  byId("rules").textContent = rulesOf(assignment);
  byId("actions").replaceChildren(...files.map(([name, file]) => button(`Download ${name}.csv`, () => download(file, name))));
  const asked = new Map(assignment.questions.map((question) => ask(question, Object.keys(assignment.datasets).length > 1)));

  // The same answers keep their key until a reply comes, so that a retry after a lost one costs no attempt.
  let sent = {};
  byId("answers").onsubmit = guarded(async () => {
    const body = JSON.stringify({ answers: Object.fromEntries([...asked].map(([name, field]) => [name, field.read()])) });
    if (sent.body !== body) sent = { body, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
    try {
      show(await finished(await api("POST", `${path}/submissions`, body, { "Idempotency-Key": sent.key })), asked);
    } catch (error) {
      if (error instanceof Refused && error.problem.status !== 429) sent = {};
      throw error;
    }
    sent = {};
    byId("score").focus();
  });
  // Enter in a box must not spend an attempt.
  byId("answers").onkeydown = (event) => {
    if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
  };
  const earlier = session.role === "student" ? await json("GET", `${path}/submissions?limit=20`) : [];
  const last = earlier.find((submission) => submission.status === "succeeded");
  if (last) {
    for (const [name, field] of asked) field.write(last.answers[name]);
    show(last, asked);
  }
  byId("answers").hidden = false;
}

async function offer() {
  const all = (await json("GET", "/v1/assignments?limit=1000")).filter((found) => found.status === "succeeded");
  byId("rules").textContent = all.length
    ? "A score reaches your gradebook once you have opened the assignment from its own link in the course."
    : "This course has no assignments yet.";
  byId("actions").replaceChildren(...all.map((found) => button(found.title, () => open(found.id))));
}

await guarded(() => (session.assignment ? open(session.assignment) : offer()))();
