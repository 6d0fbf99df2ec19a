// How the course's pages write numbers, times and states.

export const figure = (value) => String(Number(value.toFixed(2)));
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const outOf = (score, most) => `${figure(score)} of ${figure(most)}`;
export const points = (count) => counted(Number(figure(count)), "point");
export const calledBy = ({ display_name, student, name }) => display_name ?? student ?? name;

const MOMENT = { weekday: "short", day: "numeric", month: "short", year: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" };
const moments = new Intl.DateTimeFormat(undefined, MOMENT);

/** In the reader's own time zone, which it names. */
export const when = (moment) => moments.format(new Date(moment));
export const ZONE = moments.resolvedOptions().timeZone;

/** To and from the value of an input for a local date and time. */
export const localTime = (moment) => (moment ? new Date(new Date(moment) - 60_000 * new Date(moment).getTimezoneOffset()).toISOString().slice(0, 16) : "");
export const momentOf = (local) => (local ? new Date(local).toISOString() : null);

export const STATES = { unpublished: "Not published", scheduled: "Opens later", open: "Open", late: "Past due, taking late work", closed: "Closed", archived: "Archived" };
export const PROGRESS = { not_started: "Not started", started: "Started", marking: "Being marked", graded: "Handed in" };
export const VERDICTS = { correct: "Right", partly_correct: "Partly right", incorrect: "Wrong", unanswered: "Not answered" };
export const DELIVERIES = { no_score: "Nothing to send", pending: "Being sent", delivered: "Sent", refused: "Refused" };
export const KINDS = { number: "A number", interval: "An interval", table: "Rows of a table", name: "A name", terms: "A set of terms", model: "A model" };

/** The rules of an assignment, and a student's standing in it, as short phrases. */
export function facts({ max_score, state, opens_at, due_at, late_credit, attempts, counts, standing, submitted }) {
  const late = due_at && late_credit !== null ? `; late work keeps ${figure(100 * late_credit)}%` : "";
  const left = standing && attempts ? `${standing.attempts_left} of ${counted(attempts, "attempt")} left` : attempts ? counted(attempts, "attempt") : "Unlimited attempts";
  return [
    points(max_score),
    opens_at && ["scheduled", "unpublished"].includes(state) && `Opens ${when(opens_at)}`,
    due_at ? `Due ${when(due_at)}${late}` : "No deadline",
    left + (attempts === 1 ? "" : `; the ${counts} counts`),
    submitted > 0 && `${counted(submitted, "student")} handed in`,
  ].filter(Boolean);
}

const levelsOf = ({ reference_levels }) => Object.entries(reference_levels).map(([name, level]) => `${name} = ${level}`).join(", ");

/** The reference levels are told once, with the data, unless questions differ in them. Give `question` for its own. */
export function levelWords({ questions }, question) {
  const distinct = [...new Set(questions.map(levelsOf).filter(Boolean))];
  const levels = question ? distinct.length > 1 && levelsOf(question) : distinct.length === 1 && distinct[0];
  return levels ? `Reference levels: ${levels}.` : "";
}

export const promptStart = ({ prompt }) => (prompt.length > 70 ? `${prompt.slice(0, 70)}…` : prompt).replaceAll("`", "");

/** A model that a program gave as a formula and a family, as the call that means the same. */
export const modelText = (model) => (model?.family ? `glm(${model.formula}, family = ${model.family})` : (model?.formula ?? model));

/** An answer as it was given, which may have been by a program. */
export function answerText(value) {
  if (value == null || typeof value !== "object") return String(value ?? "");
  if (typeof value.formula === "string") return modelText(value);
  if (Array.isArray(value)) return value.map(answerText).join(value.some((part) => typeof part === "object") ? "\n" : ", ");
  const nested = Object.values(value).some((part) => part && typeof part === "object");
  return Object.entries(value).map(([name, part]) => `${name}${nested ? ": " : " = "}${answerText(part)}`).join(nested ? "\n" : ", ");
}
