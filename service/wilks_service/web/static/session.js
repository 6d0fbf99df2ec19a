// Signing in and out. A key or a link is traded at once for a session, and only that is kept.

import { Problem, call, connection, hasKey, json, useKey } from "./api.js";
import { byId } from "./dom.js";
import { clearProblems, showProblem } from "./problems.js";
import { WORK, forget, keep, kept } from "./storage.js";

const [TOKEN, OWNER] = ["wilks-session", "wilks-owner"];
const otherTabs = new BroadcastChannel("wilks-sign-out");
const linkedKey = () => /^#\/sign-in\/(.*)/.exec(location.hash)?.[1];
const inLms = parent !== window && "token" in document.body.dataset;
let start;

/** Who is calling, as the API says. */
export const me = {};

function askForKey() {
  for (const page of [...document.querySelectorAll("main"), byId("who")]) page.hidden = true;
  byId("ended").hidden = !me.name;
  byId("sign-in").hidden = false;
  byId("key").focus();
}

/** Work that someone else left in this tab is dropped. */
export async function identify() {
  Object.assign(me, await json("/v1/me", { patient: true }));
  if (!hasKey()) return;
  const owner = JSON.stringify([me.course.id, me.role, me.name]);
  if (kept(OWNER) !== owner) forget(...Object.values(WORK));
  keep(OWNER, owner);
  byId("identity").textContent = me.display_name ?? (me.from_launch ? me.role : me.name);
  byId("who").hidden = false;
}

/** An LMS's frame keeps none, since it launches afresh and its next user may be someone else. */
export function useSession(token) {
  useKey(token);
  if (!inLms) keep(TOKEN, token);
}

/** Takes a key, or a link with one. */
export async function useLink(text) {
  useKey(/wilks_[\w-]+/.exec(text)?.[0] ?? text);
  useSession((await json("/v1/session", { method: "POST" })).token);
}

async function enter(text) {
  clearProblems();
  try {
    await useLink(text);
    if (me.name) return location.reload();
    await identify();
  } catch (error) {
    askForKey();
    const refused = new Problem({ detail: "That link or key is unknown, revoked or expired.", hint: "Ask your instructor for a new one." });
    return showProblem(error.body?.code === "unauthorized" ? refused : error, byId("key"));
  }
  [byId("key").value, byId("sign-in").hidden] = ["", true];
  start();
}

async function endSession() {
  if (hasKey()) await call("/v1/session", { method: "DELETE" }).catch(() => {});
  forget(TOKEN);
}

async function followLink() {
  const key = linkedKey();
  history.replaceState(null, "", "/#/course");
  await endSession();
  await enter(key);
}

/** Calls `ready` once the page knows who is calling. */
export async function signIn(ready) {
  start = ready;
  const { token, start: page } = document.body.dataset;
  if (token) {
    delete document.body.dataset.token;
    history.replaceState(null, "", `/#/${page}`);
    forget(TOKEN);
    byId("sign-out").hidden = inLms;
    useSession(token);
  } else useKey(kept(TOKEN) ?? "");
  if (linkedKey() !== undefined) return followLink();
  try {
    await identify();
  } catch (error) {
    if (error.body?.code !== "unauthorized") throw error;
    return void (byId("ended").hidden = !hasKey());
  }
  start();
}

async function signOut() {
  await endSession();
  forget(OWNER, ...Object.values(WORK));
  history.replaceState(null, "", "/");
  location.reload();
}

byId("sign-in").addEventListener("submit", (event) => (event.preventDefault(), enter(byId("key").value)));
byId("sign-out").addEventListener("click", () => {
  otherTabs.postMessage("");
  signOut();
});
otherTabs.addEventListener("message", () => hasKey() && signOut());
connection.addEventListener("unauthorized", askForKey);
addEventListener("hashchange", (event) => linkedKey() !== undefined && (event.stopImmediatePropagation(), followLink()));
// Back could otherwise bring a whole page out of memory, as it was before signing out.
addEventListener("pageshow", (event) => event.persisted && location.reload());
