// Builds elements. Text only ever goes in as text.

export const byId = (id) => document.getElementById(id);

/** An attribute that is false or undefined is left out, and one that is a function listens for that event. */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.filter((child) => child || child === 0));
  return element;
}

export const button = (text, click, attributes = {}) => make("button", { type: "button", class: "quiet", click, ...attributes }, text);

/** A menu of [value, text] pairs. */
export function menu(choices, value, attributes = {}) {
  const element = make("select", attributes, ...choices.map(([own, text]) => make("option", { value: own }, text)));
  element.value = value;
  if (element.selectedIndex < 0) element.selectedIndex = 0;
  return element;
}

export function saveFile(content, name) {
  const href = URL.createObjectURL(content);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The clipboard API is closed to a frame and to plain HTTP, where this still works. Gives what to tell the user. */
export function copyText(element) {
  getSelection().selectAllChildren(element);
  return document.execCommand("copy") ? "Copied." : "Selected. Press Ctrl-C to copy it.";
}

/** The same text for any two values that are equal. */
export const spelt = (whole) =>
  JSON.stringify(whole, (_, value) => (value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value));

let made = 0;
export const newId = () => `made-${++made}`;

export const shown = (value) => (value == null ? "NA" : String(Number(value.toPrecision(4))));

export function table(heading, rows, label) {
  const head = make("thead", {}, make("tr", {}, ...heading.map((text) => make("th", { scope: "col" }, text))));
  const whole = make("table", {}, head, make("tbody", {}, ...rows.map((cells) => make("tr", {}, ...cells))));
  return make("div", { class: "scrolls", tabindex: 0, role: "group", "aria-label": label }, whole);
}

/** `action` runs once the calls have stopped for a moment. Its signal ends when a newer call makes it out of date. */
export function whenSettled(action, milliseconds = 400) {
  let timer, latest;
  return () => {
    clearTimeout(timer);
    latest?.abort();
    const { signal } = (latest = new AbortController());
    timer = setTimeout(() => action(signal).catch((error) => signal.aborted || reportError(error)), milliseconds);
  };
}
