// Calls the public API, with the key if there is one.

const MOST_RETRIES = 8;
let key = "";

/** What the server refused, or what the page could not read. */
export class Problem extends Error {
  constructor(body) {
    super(body.detail);
    this.body = body;
  }
}

/** Tells of "waiting", with the words to show or none; and of "unauthorized". */
export const connection = new EventTarget();
const tell = (kind, detail) => connection.dispatchEvent(new CustomEvent(kind, { detail }));

export const useKey = (text) => (key = text.trim());
export const hasKey = () => key !== "";

function pause(seconds, words, signal) {
  tell("waiting", words);
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    setTimeout(resolve, 1000 * seconds);
    signal?.addEventListener("abort", () => reject(signal.reason), { once: true });
  }).finally(() => signal?.aborted && tell("waiting"));
}

/** A call that is `patient` is tried until the server answers. Nothing is kept in the browser's cache. */
async function exchange(path, { headers = {}, signal, patient, ...options } = {}) {
  for (let retries = 0; ; retries++) {
    const credential = key ? { Authorization: `Bearer ${encodeURI(key)}` } : {};
    const answer = await fetch(path, { ...options, signal, cache: "no-store", headers: { ...headers, ...credential } })
      .then(async (reply) => ({ reply, content: await reply.blob() }))
      .catch(() => signal?.throwIfAborted());
    if (patient && (!answer || [502, 503, 504].includes(answer.reply.status))) {
      await pause(2, "The server is not answering. Your work is kept, and this page will go on when it does.", signal);
      continue;
    }
    if (retries) tell("waiting");
    if (!answer) throw new Problem({ code: "no_server", detail: "The server did not answer.", hint: "Your work is kept. Try again." });
    const { reply, content } = answer;
    const seconds = Number(reply.headers.get("Retry-After")) || 2;
    // A student's own data is still being drawn.
    if (reply.status === 202 && !content.size) {
      await pause(seconds, undefined, signal);
      continue;
    }
    if (reply.ok) return answer;
    const body = content.type.includes("json") ? JSON.parse(await content.text()) : { detail: `The server answered ${reply.status}.` };
    if (reply.status === 401) tell("unauthorized");
    // Waiting frees no storage.
    if (reply.status !== 429 || body.code === "storage_full" || (retries >= MOST_RETRIES && !patient)) throw new Problem(body);
    await pause(seconds, `${body.detail} Trying again in ${seconds} s.`, signal);
  }
}

export const call = async (path, options) => (await exchange(path, options)).content;

export const json = async (path, options) => JSON.parse(await (await call(path, options)).text());

export const posting = (body, headers = {}) => ({ method: "POST", headers: { "Content-Type": "application/json", ...headers }, body: JSON.stringify(body) });

export const sending = (method, body) => ({ ...posting(body), method });

export const upload = (body, options) =>
  json(`/v1/datasets?${new URLSearchParams(options)}`, { method: "POST", headers: { "Content-Type": "application/octet-stream" }, body });

export const isUnfinished = (job) => job.status === "queued" || job.status === "running";

export const startJob = (analysis, request) => json(`/v1/${analysis}`, posting(request, { Prefer: "wait=0.4" }));

/** The job once it has ended. Aborting `signal` only stops the watching. */
export async function ended(job, signal, onProgress = () => {}) {
  while (isUnfinished(job)) {
    onProgress(job);
    job = await json(`/v1/jobs/${job.id}?wait=1`, { signal, patient: true });
  }
  return job;
}

/** What a call gives once the job behind it has succeeded: an assignment, a submission or a regrade. */
export async function settled(path, options = {}, onProgress = () => {}) {
  const { reply, content } = await exchange(path, { ...options, headers: { ...options.headers, Prefer: "wait=1" } });
  const follow = () => json(reply.headers.get("Location") ?? path, { signal: options.signal, patient: true });
  let found = reply.status === 202 ? await follow() : JSON.parse(await content.text());
  while (isUnfinished(found)) {
    onProgress(found);
    await pause(0.7, undefined, options.signal);
    found = await follow();
  }
  if (found.status !== "succeeded") throw new Problem(found.error ?? { detail: "It was cancelled." });
  return found;
}

/** Cancels a job that is under way, and removes one that has ended. */
export const endJob = (id) => call(`/v1/jobs/${id}`, { method: "DELETE" });

/** The result of a job that is not to stay among the earlier results. */
export async function passingResult(analysis, request, signal) {
  let job;
  try {
    job = await ended((job = await startJob(analysis, request)), signal);
    if (job.status !== "succeeded") throw new Problem(job.error ?? { detail: "The job was cancelled." });
    return job.result;
  } finally {
    if (job) endJob(job.id).catch(() => {});
  }
}
