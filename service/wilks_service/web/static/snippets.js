// A request as R, Python or curl. Users' text goes in only as strings, and a key is never written out.

import { admits } from "./fields.js";

/** JSON with every control character escaped, so that pasting it cannot steer a terminal. */
const asJson = (value, indent) =>
  JSON.stringify(value, null, indent).replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`);

const isObject = (value) => value?.constructor === Object;
const nameInR = (name) => (/^[A-Za-z][\w.]*$/.test(name) && !/^(if|else|for|in|while|repeat|function|next|break|NA\w*|NULL|TRUE|FALSE|Inf|NaN)$/.test(name) ? name : asJson(name));

function inR(value) {
  if (isObject(value)) return `list(${Object.entries(value).map(([name, each]) => `${nameInR(name)} = ${inR(each)}`).join(", ")})`;
  if (!Array.isArray(value)) return value === null ? "NA" : typeof value === "boolean" ? String(value).toUpperCase() : asJson(value);
  const plain = value.length && value.every((each) => each === null || typeof each !== "object");
  return plain && value.length === 1 ? inR(value[0]) : `${plain ? "c" : "list"}(${value.map(inR).join(", ")})`;
}

function inPython(value) {
  if (isObject(value)) return `{${Object.entries(value).map(([name, each]) => `${asJson(name)}: ${inPython(each)}`).join(", ")}}`;
  if (Array.isArray(value)) return `[${value.map(inPython).join(", ")}]`;
  return value === null ? "None" : typeof value === "boolean" ? (value ? "True" : "False") : asJson(value);
}

/** The arguments of a client's function, or nothing if some data could go only as JSON. */
function argumentsOf({ fields, first }, request, { write, example, list, equals }) {
  const model = (each) => write(isObject(each) && String(Object.keys(each)) === "formula" ? each.formula : each);
  const table = (data) => (typeof data === "string" ? write(data) : Object.keys(data).length > 1 ? undefined : data.example ? example(data.example) : data.columns && write(data.columns));
  const texts = Object.entries(request).filter(([, value]) => value !== null).map(([name, value]) => {
    if (admits(fields[name], "InlineData")) return [name, table(value)];
    if (name === "models") return [first === "model" ? first : name, list(value.map(model).map((each) => `\n    ${each}`).join(",") + "\n  ")];
    return [name, admits(fields[name], "Model") ? model(value) : write(value)];
  });
  if (texts.some(([, text]) => !text)) return undefined;
  const rank = ([name]) => (name === first ? 0 : name === "data" ? 1 : 2);
  return texts.sort((one, other) => rank(one) - rank(other)).map(([name, text]) => `  ${name === first ? "" : name + equals}${text}`).join(",\n");
}

const ONLY_CURL = "# This request holds its data in a form that only curl sends. Choose curl.";
const KEY_NOTE = "# Your key must be in the environment variable WILKS_KEY.";

export const SNIPPETS = {
  r(analysis, request, url, keyed) {
    const given = argumentsOf(analysis, request, { write: inR, example: (name) => `example_data(${asJson(name)})`, list: (text) => `list(${text})`, equals: " = " });
    if (!given) return ONLY_CURL;
    return ["library(wilks)", `Sys.setenv(WILKS_URL = ${asJson(url)})`, ...(keyed ? [KEY_NOTE] : []), `result <- ${analysis.function}(`, given, ")", "result"].join("\n");
  },
  python(analysis, request, url, keyed) {
    const given = argumentsOf(analysis, request, { write: inPython, example: (name) => `wilks.example(${asJson(name)})`, list: (text) => `[${text}]`, equals: "=" });
    if (!given) return ONLY_CURL;
    const indented = given.replace(/^ +/gm, (spaces) => spaces + spaces);
    return ["import os", "import wilks", "", `os.environ["WILKS_URL"] = ${asJson(url)}`, ...(keyed ? [KEY_NOTE] : []), `result = wilks.${analysis.function}(`, indented, ")", "print(result)"].join("\n");
  },
  curl(analysis, request, url, keyed) {
    const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
    const headers = ["-H 'Accept: text/plain'", "-H 'Prefer: wait=600'", ...(keyed ? ['-H "Authorization: Bearer $WILKS_KEY"'] : [])];
    return `curl -sS ${quoted(`${url}/v1/${analysis.name}`)} \\\n  ${headers.join(" ")} \\\n  -d ${quoted(asJson(request, 2))}`;
  },
};
