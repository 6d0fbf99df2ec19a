// What the browser keeps. Each tab has its own copy. Only on a server with no keys does one outlast its tab.

import { hasKey } from "./api.js";

/** The names under which the page keeps a user's work. */
export const WORK = { space: "wilks-workspace", edits: "wilks-edits", errand: "wilks-errand", answers: "wilks-answers" };

/** A frame may be denied storage, and a store may be full. The page then works on without it. */
function attempt(action) {
  try {
    return action();
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

export const kept = (name) =>
  JSON.parse(attempt(() => sessionStorage.getItem(name) ?? (hasKey() ? null : localStorage.getItem(name))) ?? "null");

export function keep(name, value) {
  attempt(() => sessionStorage.setItem(name, JSON.stringify(value)));
  if (!hasKey()) attempt(() => localStorage.setItem(name, JSON.stringify(value)));
}

/** The steps of an LMS's launch share this origin, and keep their own things. */
export function forget(...names) {
  for (const name of names) attempt(() => [sessionStorage, localStorage].forEach((store) => store.removeItem(name)));
}
