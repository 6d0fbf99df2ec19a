// The instructor's page in Deep Linking.
import { api, byId, counted, element, finished, guarded, json, session } from "./session.js";

async function list() {
  const [me, all] = await Promise.all([json("GET", "/v1/me"), json("GET", "/v1/assignments?limit=1000")]);
  const ready = all.filter((found) => found.status === "succeeded");
  const options = ready.map((found, index) => element("label", {},
    element("input", { type: "radio", name: "assignment", value: found.id, checked: index === 0 }),
    found.title,
    element("span", { className: "quiet" }, ` · ${counted(found.max_score, "point")}${found.published ? "" : " · not published"}`),
  ));
  byId("course").textContent = me.course.title;
  byId("assignments").replaceChildren(...(options.length ? options : ["There are none yet. Add one below."]));
  byId("link").disabled = !options.length;
}

byId("choose").onsubmit = guarded(async () => {
  const link = await json("POST", "/v1/lti/links", { assignment: new FormData(byId("choose")).get("assignment") });
  const form = byId("back");
  form.action = link.url;
  form.elements.JWT.value = link.jwt;
  form.submit();
});

byId("upload").onsubmit = guarded(async () => {
  const status = byId("added");
  status.textContent = "Running its questions…";
  try {
    const added = await finished(await api("POST", "/v1/assignments", await byId("file").files[0].text()));
    await list();
    status.textContent = [`Added ${added.title}.`, ...added.warnings.map((notice) => notice.message)].join("\n");
  } catch (error) {
    status.textContent = "";
    throw error;
  }
});

byId("join").onsubmit = guarded(async () => {
  session.token = (await json("PUT", "/v1/lti/course", { key: byId("key").value })).token;
  byId("join").reset();
  await list();
});

byId("make").onsubmit = guarded(async () => {
  const { name } = await json("GET", "/v1/me");
  const { key, expires_at } = await json("POST", "/v1/keys", { name, role: "instructor", replace: true });
  byId("made").replaceChildren(`It works until ${new Date(expires_at).toLocaleDateString([], { dateStyle: "long" })}. Copy it now, since it is never shown again:\n`, element("code", {}, key));
});

await guarded(list)();
