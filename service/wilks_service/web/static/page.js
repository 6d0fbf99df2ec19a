// Starts the page, and shows the workbench or the course, whichever the address names.

import { connection } from "./api.js";
import { showBench } from "./bench.js";
import { showCourse } from "./course/pages.js";
import { byId } from "./dom.js";
import { signIn } from "./session.js";

let leaving;

function showPage(moved) {
  leaving?.abort();
  if (!byId("sign-in").hidden) return;
  const { signal } = (leaving = new AbortController());
  const ofCourse = /^#\/(course|assignments)/.test(location.hash);
  const own = ofCourse ? "#/course" : location.hash === "#/results" ? location.hash : "#/";
  for (const link of document.querySelectorAll("header nav a")) link.ariaCurrent = link.hash === own ? "page" : null;
  byId(ofCourse ? "bench" : "course").hidden = true;
  (ofCourse ? showCourse : showBench)(moved, signal);
}

connection.addEventListener("waiting", ({ detail }) => {
  byId("connection").textContent = detail ?? "";
  byId("connection").hidden = !detail;
});

await signIn(() => {
  addEventListener("hashchange", () => showPage(true));
  showPage(false);
});
