// Reads values as an R user types them, such as `c(0, 1)`, `1:7` and `dbh = 10`, and writes them back. Nothing is run.

import { Problem } from "./api.js";

const MOST_VALUES = 100_000;
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?L?$/i;
const DATE = /^\d+([-/.])\d+\1\d+([ T][\d:.]+)?$/;
const WORDS = new Map([["TRUE", true], ["true", true], ["FALSE", false], ["false", false], ["NA", null]]);

export function unreadable(text, wanted) {
  return new Problem({ detail: `\`${text.trim().slice(0, 60)}\` is not ${wanted}.` });
}

/** The text with "_" in the place of each letter that is inside brackets or quotes. */
function outermost(text) {
  let [found, depth, quote, escaped] = ["", 0, "", false];
  for (const letter of text.split("")) {
    if (quote) [quote, escaped] = [letter === quote && !escaped ? "" : quote, letter === "\\" && !escaped];
    else if ("\"`".includes(letter) || (letter === "'" && !/\w/.test(text[found.length - 1] ?? ""))) quote = letter;
    else depth += "([{".includes(letter) - ")]}".includes(letter);
    found += quote || depth > 0 ? "_" : letter;
  }
  return found;
}

/** The parts between those of `marks` that stand outside brackets and quotes. */
export function split(text, marks = ",;\n") {
  const ends = [...outermost(text).matchAll(new RegExp(`[${marks}]|$`, "g"))].map(({ index }) => index);
  return ends.map((end, at) => text.slice(at && ends[at - 1] + 1, end).trim());
}

const items = (text, marks) => split(text, marks).filter(Boolean);

export function unquoted(text) {
  const [, , inside] = /^(["'`])((?:(?!\1)[^\\]|\\.)*)\1$/s.exec(text.trim()) ?? [];
  return inside?.replace(/\\(.)/gs, (_, letter) => (letter === "n" ? "\n" : letter)) ?? text.trim();
}

/** The name and the arguments of text that is one call. */
function called(text) {
  const [, name, inside] = /^([\w.]*)\s*\((.*)\)$/s.exec(text.trim()) ?? [];
  return /^[\w.]*\s*_+\)$/.test(outermost(text.trim())) && inside !== undefined ? [name, inside] : [];
}

function unwrapped(text, ...names) {
  const [name, inside] = called(text);
  return names.includes(name) ? inside : text;
}

/** Names, which may be terms such as `poly(x, 2)` or `a:b`. */
export const names = (text) => items(unwrapped(text, "c", "list")).map(unquoted);

/** Each `name = …` with its text. What has no name of its own goes on from the one before, as in `dbh = 5, 10`. */
export function entries(text) {
  const found = [];
  for (const item of items(unwrapped(text, "c", "list", "data.frame", "expand.grid"))) {
    const [name, ...rest] = split(item.replace(/^([^=]*?)\s<-\s/, "$1="), "=");
    if (rest.length && rest[0] && !/[<>!]$/.test(name)) found.push([unquoted(name), item.slice(name.length).replace(/^\s*(=|<-)\s*/, "")]);
    else if (found.length) found.at(-1)[1] += `, ${item}`;
    else throw unreadable(item, "of the form `name = value`");
  }
  const twice = found.find(([name], at) => found.findIndex(([other]) => other === name) < at);
  if (twice) throw new Problem({ detail: `\`${twice[0]}\` is given twice.` });
  return found;
}

/** Numbers, words, TRUE and FALSE. A word needs no quotes. */
export function values(text) {
  if (split(text, ",").slice(0, -1).includes("")) throw new Problem({ detail: "A comma has no value before it.", hint: "For a missing one, write `NA`." });
  const found = items(text).flatMap(valuesOfItem);
  if (found.length > MOST_VALUES) throw tooMany();
  return found;
}

function valuesOfItem(item) {
  const plain = item.replaceAll("−", "-");
  if (WORDS.has(item)) return [WORDS.get(item)];
  if (plain.split(/\s+/).every((word) => NUMBER.test(word))) return plain.split(/\s+/).map((word) => parseFloat(word));
  const [name, inside] = called(item);
  if (["", "c", "list"].includes(name)) return values(inside);
  if (name === "seq") return sequence(item, argumentsOf(inside, ["from", "to", "by", "length.out"]));
  if (name === "rep") return repeated(item, argumentsOf(inside, ["x", "times", "each"]));
  if (unquoted(item) !== item || DATE.test(item) || (/\p{L}/u.test(item.replace(/\de[-+]?\d/gi, "")) && !/[()[\]*^#$"]/.test(item))) return [unquoted(item)];
  return calculated(plain);
}

const pairwise = (combine) => (left, right, item) => {
  const count = Math.max(left.length, right.length);
  return listOf(count % left.length || count % right.length ? NaN : count, (at) => combine(left[at % left.length], right[at % right.length]), item);
};

const OPERATORS = {
  "+": pairwise((one, other) => one + other), "-": pairwise((one, other) => one - other), "*": pairwise((one, other) => one * other),
  "/": pairwise((one, other) => one / other), "^": pairwise((one, other) => one ** other), ":": (from, to, item) => sequence(item, { from, to }),
};

/** Each matches up to the operator at which to split, in R's order from the loosest: sums, products, ranges, a sign, powers. */
const SPLITS = [/^.*[\d.)L]\s*[-+]/s, /^.*[*/]/s, /^.*:/s, /^[-+]/, /^[^^]*\^/];

function calculated(item) {
  const outer = outermost(item);
  const at = SPLITS.map((pattern) => pattern.exec(outer)).find(Boolean)?.[0].length - 1;
  const sides = at >= 0 && item.length < 500 ? [item.slice(0, at) || (/[-+]/.test(item[0]) ? "0" : ""), item.slice(at + 1)].map(values) : [[]];
  const isNumbers = (side) => side.length && side.every(Number.isFinite);
  const found = sides.every(isNumbers) ? OPERATORS[item[at]](...sides, item) : [];
  if (isNumbers(found)) return found;
  throw new Problem({ detail: `\`${item.slice(0, 60)}\` cannot be read.`, hint: "Only arithmetic, `c`, `seq` and `rep` work here. If it is a label, put it in quotes." });
}

function argumentsOf(text, order) {
  const [found, unnamed] = [{}, []];
  for (const item of items(text, ",")) {
    const [, name, rest] = /^([\w.]+)\s*=(.*)$/s.exec(item) ?? [];
    const full = name && order.find((known) => known.startsWith(name));
    if (name && !full) throw unreadable(name, `one of ${order.join(", ")}`);
    if (full) found[full] = values(rest);
    else unnamed.push(values(item));
  }
  for (const name of order) found[name] ??= unnamed.shift();
  return found;
}

const tooMany = () => new Problem({ detail: `That is more than ${MOST_VALUES.toLocaleString("en")} values.` });

function listOf(count, valueAt, item) {
  if (count > MOST_VALUES) throw tooMany();
  if (!Number.isInteger(count) || count < 1) throw unreadable(item, "a sequence that can be made");
  return Array.from({ length: count }, (_, at) => valueAt(at));
}

function sequence(item, given) {
  const [from, to, by, count] = ["from", "to", "by", "length.out"].map((name) => given[name]?.[0]);
  const step = by ?? (count ? (to - from) / (count - 1 || 1) : to < from ? -1 : 1);
  if (!Number.isFinite(from + step)) throw unreadable(item, "a sequence that can be made");
  return listOf(count ?? Math.floor((to - from) / step + 1e-10) + 1, (at) => Number((from + at * step).toPrecision(15)), item);
}

function repeated(item, { x = [], times: [times = 1, ...more] = [], each: [each = 1] = [] }) {
  if (more.length) throw unreadable(item, "a repeat with one number of `times`");
  return listOf(x.length * times * each, (at) => x[Math.floor(at / each) % x.length], item);
}

/** Columns by name. As in `data.frame`, a short one is repeated; `expand.grid` gives every combination. */
export function columns(text) {
  const given = entries(text).map(([name, own]) => [name, values(own)]);
  const lengths = given.map(([, own]) => own.length);
  const crossed = called(text)[0] === "expand.grid";
  const rows = crossed ? lengths.reduce((product, length) => product * length, 1) : Math.max(...lengths);
  if (lengths.some((length) => rows % length !== 0)) {
    throw new Problem({ detail: `The columns have ${lengths.join(", ")} values.`, hint: "For every combination, put them in `expand.grid()`." });
  }
  const stride = (at) => (crossed ? lengths.slice(0, at).reduce((product, length) => product * length, 1) : 1);
  return Object.fromEntries(given.map(([name, own], at) => [name, listOf(rows, (row) => own[Math.floor(row / stride(at)) % own.length], text)]));
}

export const asName = (name) => (/^[\p{L}.][\p{L}\d._]*$/u.test(name) ? name : `\`${name}\``);

/** One value, or several with commas, as `values` reads them back. */
export function written(value) {
  if (Array.isArray(value)) return value.map(written).join(", ");
  if (typeof value === "string") return /^\p{L}[\p{L}\d._]*$/u.test(value) && !WORDS.has(value) ? value : JSON.stringify(value);
  return value === null ? "NA" : typeof value === "boolean" ? String(value).toUpperCase() : String(value);
}
