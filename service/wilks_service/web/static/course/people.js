// Who is in the course, and their sign-in links.

import { call, hasKey, json, posting } from "../api.js";
import { make, menu } from "../dom.js";
import { identify, me, useLink } from "../session.js";
import { classListNote } from "./class.js";
import { enrolmentCard } from "./enrolment.js";
import { personId, showLinks } from "./links.js";
import { action, card, field, form, graveAction, line, note, refresh, rowsOf } from "./parts.js";
import { calledBy, counted } from "./words.js";

const enrolled = ({ students, csv }) => showLinks(students.map((own) => ({ ...own, role: "student" })), { csv });
const isMe = ({ name, role }) => name === me.name && role === me.role;

async function newLink(person, replace = true) {
  const { key, link } = await json("/v1/keys", posting({ name: person.name, role: person.role, replace, limits: person.limits }));
  // Replacing one's own key ends the session that came of it.
  if (isMe(person) && !me.from_launch) await useLink(key), await identify();
  showLinks([{ ...person, link }], isMe(person) ? { advice: "Keep it, since it is how you come back. Give it to nobody." } : {});
}

/** The cells that say whether a person can sign in, and change that. `keys` are theirs. */
function access(person, keys) {
  const live = keys.filter(({ revoked_at, expires_at }) => !revoked_at && !(expires_at && new Date(expires_at) < new Date()));
  const again = () => newLink({ ...person, limits: keys.at(-1)?.limits });
  const revoke = async () => (await Promise.all(live.map(({ id }) => call(`/v1/keys/${id}`, { method: "DELETE" }))), refresh(`The link of ${calledBy(person)} is revoked. Their work stays.`));
  const renewable = person.role === "student" || isMe(person);
  return [
    live.length ? "Has a link" : person.lms_user ? "By the LMS" : keys.length ? "Revoked" : "No link",
    [renewable && (live.length ? graveAction("New link", "Replace the old link", again, { class: "link" }) : action("New link", again, { class: "link" })), live.length > 0 && !isMe(person) && graveAction("Revoke", "Revoke the link", revoke, { class: "link" })],
  ];
}

function studentsCard(students, keysOf, signal) {
  const erase = (own) => async () => (await call(`/v1/students/${encodeURIComponent(own.name)}`, { method: "DELETE" }), refresh(`${calledBy(own)} is erased.`));
  const rows = students.sort((one, other) => calledBy(one).localeCompare(calledBy(other))).map((own) => {
    const [state, actions] = access({ ...own, role: "student" }, keysOf("student", own.name));
    return [calledBy(own), own.name, state, [...actions, !me.from_launch && graveAction("Erase", "Erase them, with all their work", erase(own), { class: "link" })]];
  });
  const linked = students.filter(({ name }) => keysOf("student", name).some(({ revoked_at }) => !revoked_at)).map(({ name, display_name }) => ({ name, display_name }));
  const renew = async () => enrolled(await json("/v1/students", posting({ students: linked, replace: true })));
  return card(counted(students.length, "student"),
    classListNote(students.length, signal),
    rows.length > 0 && rowsOf(["Name", "Known in the course as", "Signs in", ""], rows, "Students"),
    linked.length > 1 && line(graveAction("New links for everyone", `Replace all ${linked.length} links`, renew)),
  );
}

function staffCard(keys, keysOf) {
  const staff = new Map([me, ...keys].filter(({ role }) => role !== "student").map(({ name, role }) => [personId({ role, name }), { name, role }]));
  const rows = [...staff.values()].map((own) => [isMe(own) ? "You" : own.name, own.role, ...access({ ...own, lms_user: isMe(own) && me.from_launch }, keysOf(own.role, own.name))]);
  const [name, role] = [make("input", { required: true, maxlength: 200, "data-field": "name" }), menu([["grader", "Grader, who sees the class's work"], ["instructor", "Instructor"]], "grader")];
  const add = form(() => newLink({ name: name.value.trim(), role: role.value }, false), make("div", { class: "fields wide" }, field("Name", name), field("Role", role)), line(make("button", { class: "quiet" }, "Make their link")));
  return card("Staff", rowsOf(["Name", "Role", "Signs in", ""], rows, "Staff"), make("details", {}, make("summary", {}, "Add a colleague"), add), note("The end of a link, from ", make("code", {}, "wilks_"), " on, is that person's key for R, Python and the API."));
}

/** On a server with no keys, the first link must be one's own. */
export const firstLinkCard = () => card("Turn on signing in",
  make("p", {}, "Nobody signs in to this server yet. Once anyone has a link, everyone needs one, so yours comes first. Your data, results and assignments stay yours."),
  line(action("Make my sign-in link", async () => (await newLink({ name: me.name, role: me.role }, false), (location.hash = "#/course/people")), { class: false })),
);

export async function peoplePage({ signal }) {
  if (!hasKey()) return [firstLinkCard()];
  const [students, keys] = await Promise.all(["/v1/students", "/v1/keys"].map((path) => json(path, { signal, patient: true })));
  const byPerson = Map.groupBy(keys, personId);
  const keysOf = (role, name) => byPerson.get(personId({ role, name })) ?? [];
  return [!me.from_launch && enrolmentCard(enrolled), studentsCard(students, keysOf, signal), staffCard(keys, keysOf)];
}
