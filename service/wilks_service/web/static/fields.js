// How each kind of field in the API's schema is read from typed text, and written back as text.

import * as r from "./rvalues.js";

let schemas;
export const useSchemas = (all) => (schemas = all);

/** The forms that a field may take, but for null. */
export function formsOf(node) {
  if (node.$ref) return formsOf(schemas[node.$ref.split("/").pop()]);
  return (node.anyOf ?? node.oneOf)?.flatMap(formsOf) ?? (node.type === "null" ? [] : [node]);
}

export const admits = (node, name) => formsOf(node).includes(schemas[name]);

const isNone = (text) => /^(none|character\(0\)|c\(\))$/i.test(text.trim());
const lines = (text, marks = ";\n") => r.split(text, marks).filter(Boolean);
const typesOf = (node) => new Set(formsOf(node).map(({ type }) => (type === "integer" ? "number" : type)));
const itemsOf = (form) => form.items ?? form.prefixItems[0];
const nameText = (name) => (r.split(name).length > 1 || /^["'`]|=/.test(name) ? JSON.stringify(name) : name);
const assignments = (object, write, joint) => Object.entries(object).map(([name, value]) => `${nameText(name)} = ${write(value)}`).join(joint);

function checked(found, types) {
  const odd = found.find((value) => !types.has(typeof value));
  if (odd === undefined || types.has("string")) return found.map((value) => (types.has(typeof value) ? value : r.written(value)));
  throw r.unreadable(r.written(odd), "a number");
}

const text = { read: r.unquoted, write: (value) => value };

const single = (types) => ({
  read(typed) {
    const found = checked(r.values(typed), types);
    if (found.length !== 1) throw r.unreadable(typed, types.has("string") ? "one value" : "one number, with a point for decimals");
    return found[0];
  },
  write: r.written,
});

const nameList = { read: (typed) => (isNone(typed) ? [] : r.names(typed)), write: (value) => [value].flat().map(nameText).join(", ") || "none" };

/** `alone` says whether one value can go without its list, and may then mean something else, as 5 `folds` does. */
const valueList = (types, alone) => ({
  read: (typed) => ((found) => (alone && found.length === 1 ? found[0] : found))(checked(r.values(typed), types)),
  write: r.written,
});

function pairIn(line) {
  const found = / vs\.? /.test(line) ? line.split(/ vs\.? /).map(r.unquoted) : r.names(line);
  if (found.length !== 2) throw r.unreadable(line, "two names with `vs` between them");
  return found;
}

const pairs = {
  tall: true,
  read: (typed) => (isNone(typed) ? [] : lines(typed, "\n").map(pairIn)),
  write: (value) => value.map((pair) => pair.join(" vs ")).join("\n") || "none",
};

const named = (each, joint = "\n") => ({
  tall: true,
  read: (typed) => Object.fromEntries(r.entries(typed).map(([name, own]) => [name, each.read(own)])),
  write: (value) => assignments(value, each.write, joint),
});

const oneToALine = (each) => ({ tall: true, read: (typed) => lines(typed).map(each.read), write: (value) => value.map(each.write).join("\n") });

/** Objects of a name and one other field, as a rival diagram is. */
const namedLines = (field) => ({
  tall: true,
  read: (typed) =>
    typed.split("\n").filter((line) => line.trim()).map((line) => {
      const [, name, rest] = /^([^=:]+)[=:](.*)$/.exec(line) ?? [];
      if (!name) throw r.unreadable(line, "of the form `name = …`");
      return { name: r.unquoted(name), [field]: r.unquoted(rest) };
    }),
  write: (value) => value.map((each) => `${each.name} = ${each[field].replaceAll("\n", "; ")}`).join("\n"),
});

/** Columns as R would have them; or else a table that was pasted, which the server reads. */
export const tableText = {
  read: (typed) => (/^[^\n]*(=|<-|$)|^(data\.frame|expand\.grid)\(/.test(typed.trim()) ? { columns: r.columns(typed) } : { csv: typed }),
  write({ csv, records, columns = records && Object.fromEntries([...new Set(records.flatMap(Object.keys))].map((name) => [name, records.map((row) => row[name] ?? null)])) }) {
    return csv ?? assignments(columns, r.written, "\n");
  },
};

/** Gives `read` and `write`, and `tall` if it may need several lines. */
export function codecOf(node) {
  const [forms, types] = [formsOf(node), typesOf(node)];
  const [list, object] = ["array", "object"].map((type) => forms.find((form) => form.type === type));
  if (object) return named(codecOf(object.additionalProperties));
  if (!list) return types.size === 1 && types.has("string") ? text : single(types);
  const [inner] = formsOf(itemsOf(list));
  if (inner.type === "array") return pairs;
  if (inner.properties) return namedLines(Object.keys(inner.properties).find((name) => name !== "name"));
  if (inner.type === "object") return oneToALine(named(codecOf(inner.additionalProperties), ", "));
  const innerTypes = typesOf(itemsOf(list));
  return innerTypes.size === 1 && innerTypes.has("string") ? nameList : valueList(innerTypes, types.size > 1);
}
