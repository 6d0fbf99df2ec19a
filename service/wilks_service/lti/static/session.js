// What the pages of a launch share. Users' text reaches the page only as text nodes.
export const session = document.querySelector("main").dataset;
export const byId = (id) => document.getElementById(id);
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export class Refused extends Error {
  constructor(problem) {
    super([problem.detail, problem.hint].filter(Boolean).join(" "));
    this.problem = problem;
  }
}

export async function api(method, path, body, headers = {}) {
  const reply = await fetch(path, {
    method,
    headers: { Authorization: `Bearer ${session.token}`, ...headers },
    body: typeof body === "object" ? JSON.stringify(body) : body,
  });
  if (!reply.ok) throw new Refused(await reply.json());
  return reply;
}

export const json = async (...request) => (await api(...request)).json();
export const pause = () => new Promise((resolve) => setTimeout(resolve, 1000));

// The assignment or the submission of a reply, once its job has ended.
export async function finished(reply) {
  let found = await reply.json();
  while (["queued", "running"].includes(found.status)) {
    await pause();
    found = await json("GET", reply.headers.get("Location"));
  }
  if (found.error) throw new Refused(found.error);
  return found;
}

// Runs an action once at a time, and shows why if it fails.
export function guarded(action) {
  let busy = false;
  return async (event) => {
    event?.preventDefault();
    if (busy) return;
    const problem = byId("problem");
    busy = problem.hidden = true;
    try {
      await action();
    } catch (error) {
      const where = error.problem?.field?.match(/^answers\.(.*)/)?.[1];
      problem.textContent = error instanceof Refused
        ? `${where ? `${where}: ` : ""}${error.message}`
        : "Wilks could not be reached. Try again; a retry costs no attempt.";
      problem.hidden = false;
      problem.focus();
    } finally {
      busy = false;
    }
  };
}
