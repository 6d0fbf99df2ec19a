// Sign-in links that were just made. The server cannot show one again, so the page holds them until they are put away.

import { button, make, saveFile } from "../dom.js";
import { card, line, refresh, rowsOf, secret } from "./parts.js";
import { calledBy } from "./words.js";

let batches = [];

/** A name is one person's only within a role. */
export const personId = ({ role, name }) => `${role} ${name}`;

/** `people` have a `link` each, and `csv` is the same as a file. `advice` says what to do with them. */
export function showLinks(people, { csv, advice = "Whoever has it can act as that person, so send each to its owner alone." } = {}) {
  const replaced = new Set(people.map(personId));
  for (const batch of batches) batch.people = batch.people.filter((person) => !replaced.has(personId(person)));
  batches = [{ people, csv, advice }, ...batches.filter((batch) => batch.people.length)];
  refresh();
}

function linksCard(batch) {
  const { people, csv, advice } = batch;
  const rows = people.map((each) => [[calledBy(each), each.name !== calledBy(each) && make("small", {}, ` ${each.name}`)], secret(each.link, `the link of ${each.name}`)]);
  const isLocal = ["127.0.0.1", "localhost", "[::1]"].includes(new URL(people[0].link).hostname);
  const download = csv && button("Download the links", () => saveFile(new Blob(["\ufeff", csv], { type: "text/csv" }), "sign-in-links.csv"), { class: false });
  const done = button(`I have saved ${people.length > 1 ? "them" : "it"}`, () => ((batches = batches.filter((other) => other !== batch)), refresh()));
  return card(people.length > 1 ? "Sign-in links" : "Sign-in link",
    make("p", {}, `A link is shown only now. ${advice}`),
    isLocal && make("p", { class: "warning" }, "This address works only on this computer. For a class, serve Wilks at an address that students can reach, and make the links there."),
    line(download, done, csv && make("span", { class: "note" }, "The download is a spreadsheet, for a mail merge.")),
    rowsOf(["Person", "Link"], rows, "Sign-in links"),
  );
}

export const linkCards = () => batches.map(linksCard);

addEventListener("beforeunload", (event) => batches.length > 0 && event.preventDefault());
