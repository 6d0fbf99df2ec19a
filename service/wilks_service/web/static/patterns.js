// Examples of model text to insert, written with the columns of the data that is chosen.

import { typeInto } from "./completion.js";
import { button, byId, make } from "./dom.js";
import { asName } from "./rvalues.js";
import { work } from "./workspace.js";

/** Y, X and G stand for a response, a number and a group. */
const MODELS = {
  "Straight line": "Y ~ X",
  "Poisson GLM": "glm(Y ~ X + G, family = poisson)",
  "Logistic GLM": "glm(Y ~ X, family = binomial)",
  "Mixed model": "glmer(Y ~ X + (1 | G), family = poisson)",
  "Power curve": "Y ~ dnbinom(mu = a * X^b, size = k)",
  "Saturating curve": "Y ~ dnorm(mean = top * X / (half + X), sd = s)",
  "Extra zeros": "Y ~ zero_inflated(dpois(lambda = exp(a + b * X)), zprob = z)",
  "Survival times": "Surv(time, died) ~ dweibull(shape, scale)",
};
const LINES = {
  "A parameter by group": "log(a) ~ G",
  "A random effect": "log(a) ~ 1 + (1 | G)",
  "A named quantity": "mu <- a * X^b",
  "A known value": "b <- 1",
  Bounds: "0 < b < 5",
  "A prior": "b ~ normal(0, 5)",
  "Rows with counts": "options(frequencies = count)",
};

function filled(pattern) {
  const columns = work.data?.summary.columns ?? [];
  const named = (type) => columns.filter((column) => column.type === type).map(({ name }) => asName(name));
  const numbers = named("numeric");
  const Y = work.models.map(({ text }) => /([\p{L}\d._]+|`[^`]*`)\s*~/u.exec(text)?.[1]).find((name) => numbers.includes(name)) ?? numbers.at(-1) ?? "y";
  const names = { Y, X: numbers.find((name) => name !== Y) ?? "x", G: named("text")[0] ?? "group" };
  return pattern.replace(/\b[YXG]\b/g, (letter) => names[letter]);
}

/** A whole model goes into an empty box, or else a new one. A line is added to the `current` box. */
export function startPatterns(current, addModel) {
  const show = (open) => {
    byId("patterns").hidden = !open;
    byId("show-patterns").ariaExpanded = String(open);
  };
  const insert = (pattern, whole) => {
    const [box, text] = [current(), filled(pattern)];
    show(false);
    if (whole && box.value.trim()) addModel(text);
    else typeInto(box, box.value.trim() ? `\n${text}` : text, box.value.trimEnd().length, box.value.length);
  };
  const group = (title, patterns, whole) => [
    make("h3", {}, title),
    make("div", { class: "line" }, ...Object.entries(patterns).map(([name, pattern]) => button(name, () => insert(pattern, whole), { class: "chip" }))),
  ];
  byId("patterns").replaceChildren(...group("A whole model", MODELS, true), ...group("A further line", LINES, false));
  byId("show-patterns").addEventListener("click", () => show(byId("patterns").hidden));
}
