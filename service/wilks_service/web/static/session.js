// Signing in and out, on a server that has keys.

import { connection, hasKey, json, useKey } from "./api.js";
import { byId } from "./dom.js";
import { clearProblems, showProblem } from "./problems.js";
import { forget, keep, kept } from "./storage.js";
import { STORED } from "./workspace.js";

const [KEY, OWNER] = ["wilks-key", "wilks-owner"];
const otherTabs = new BroadcastChannel("wilks-sign-out");

function askForKey() {
  document.querySelector("main").hidden = true;
  byId("sign-in").hidden = false;
  byId("key").focus();
}

/** Work that another key's owner left in this tab is dropped. */
async function identify() {
  const { name, course } = await json("/v1/me", { patient: true });
  if (!hasKey()) return;
  const owner = JSON.stringify([course.id, name]);
  if (kept(OWNER) !== owner) forget(STORED);
  keep(OWNER, owner);
  byId("identity").textContent = name;
  byId("who").hidden = false;
}

/** Whether the page may start. If not, it starts again once a key has been given. */
export async function signedIn() {
  useKey(kept(KEY) ?? "");
  try {
    await identify();
    return true;
  } catch (error) {
    if (error.body?.code !== "unauthorized") throw error;
    return false;
  }
}

function signOut() {
  forget(KEY, OWNER, STORED);
  history.replaceState(null, "", "/");
  location.reload();
}

byId("sign-in").addEventListener("submit", async (event) => {
  event.preventDefault();
  clearProblems();
  useKey(byId("key").value);
  try {
    await identify();
    keep(KEY, byId("key").value.trim());
    location.reload();
  } catch (error) {
    showProblem(error, byId("key"));
  }
});
byId("sign-out").addEventListener("click", () => {
  otherTabs.postMessage("");
  signOut();
});
otherTabs.addEventListener("message", () => hasKey() && signOut());
connection.addEventListener("unauthorized", askForKey);
// Back could otherwise bring a whole page out of memory, as it was before signing out.
addEventListener("pageshow", (event) => event.persisted && location.reload());
