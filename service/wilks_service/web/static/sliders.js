// Sliders that show how the estimates move with the penalty, and with the scale of a prior.

import { Problem, passingResult } from "./api.js";
import { make, shown, table } from "./dom.js";
import { prose } from "./wording.js";

const MOST_WITH_ZEROS = 15;
const PRICES = [0, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000];
const FACTORS = [0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10];
const PRIOR_LINE = /(^|[;\n])([^;\n~#]+)~\s*(?:(?:std_|log)?normal|student_t|cauchy|laplace|(?:double_)?exponential|(?:inv_)?gamma)\([^;\n]*/g;
const SCALED = /^(normal|student_t|cauchy|double_exponential|lognormal|inv_gamma|exponential|gamma)\((.*?)([-+.\de]+)\)/;

/** The slider that suits a finished job, if one does. */
export function sliderFor(job, request, signal) {
  return { regularizations: alongPath, fits: overPrices, posteriors: overPriors }[job.analysis]?.(job.result, request, signal);
}

function alongPath({ path, coefficients, lambda_min }) {
  const slopes = coefficients.filter(({ name }) => !name.endsWith("(Intercept)"));
  const steps = path.map((_, at) => at).reverse();
  const rowsAt = (step) => slopes.map(({ name, path: values }) => ({ name, value: values[steps[step]] }));
  return slider({
    title: "Move the penalty",
    count: steps.length,
    start: steps.findIndex((at) => path[at].lambda === lambda_min),
    label: (step) => `lambda = ${shown(path[steps[step]].lambda)}, held-out error ${shown(path[steps[step]].cv_mean)}`,
    reach: rowsAt(0),
    first: rowsAt(steps.findIndex((at) => path[at].lambda === lambda_min)),
    rowsAt,
  });
}

function overPrices(result, request, signal) {
  const hasSlopes = result.coefficients.some(({ name }) => name.endsWith("(Intercept)")) && result.coefficients.length > 1;
  if (!result.penalty && (!hasSlopes || result.aic === null || result.reml)) return undefined;
  const { alpha = 1, on } = request.penalty ?? {};
  const own = result.penalty?.price ?? 0;
  const prices = [...new Set([...PRICES, own])].sort((one, other) => one - other);
  const rows = (fit) => fit.coefficients.map(({ name, estimate }) => ({ name, value: estimate }));
  return slider({
    title: `Move the ${{ 0: "ridge ", 1: "lasso " }[alpha] ?? ""}penalty`,
    count: prices.length,
    start: prices.indexOf(own),
    label: (step) => `price = ${shown(prices[step])}`,
    first: rows(result),
    rowsAt: async (step) => rows(await passingResult("fits", { ...request, penalty: { price: prices[step], alpha, on } }, signal)),
  });
}

function overPriors(result, request, signal) {
  const scalable = result.coefficients.filter(({ prior }) => SCALED.test(prior ?? ""));
  if (!scalable.length) return undefined;
  const which = make("select", {}, make("option", { value: "" }, "Every prior that has a scale"));
  which.append(...scalable.map(({ name, prior }) => make("option", { value: name }, `${name} ~ ${prior}`)));
  const rescaled = (prior, factor) => {
    const [, family, others, last] = SCALED.exec(prior);
    return `${family}(${others}${shown(["exponential", "gamma"].includes(family) ? last / factor : last * factor)})`;
  };
  // A prior may be given only once, so a line of the model gives way to the one that is moved.
  const withoutPrior = (text, name) => text.replace(PRIOR_LINE, (line, before, left) => (left.replace(/[`\s]/g, "") === name.replace(/\s/g, "") ? before : line));
  const rows = (found) => found.coefficients.map(({ name, median, lower, upper }) => ({ name, value: median, lower, upper }));
  return slider({
    title: "Move a prior's scale",
    choice: which,
    count: FACTORS.length,
    start: FACTORS.indexOf(1),
    label: (step) => `scale × ${FACTORS[step]}`,
    first: rows(result),
    rowsAt: async (step) => {
      const moved = scalable.filter(({ name }) => !which.value || name === which.value);
      const model = typeof request.model === "string" ? { formula: request.model } : request.model;
      const priors = { ...model.priors, ...Object.fromEntries(moved.map(({ name, prior }) => [name, rescaled(prior, FACTORS[step])])) };
      const formula = moved.reduce((text, { name }) => withoutPrior(text, name), model.formula);
      return rows(await passingResult("posteriors", { ...request, seed: result.seed, model: { ...model, formula, priors } }, signal));
    },
  });
}

/** One job runs at a time, and then the slider's latest position. */
function slider({ title, choice, count, start, label, first, reach = first, rowsAt }) {
  const input = make("input", { type: "range", min: 0, max: count - 1, value: start });
  const [position, holder, note] = [make("span"), make("div"), make("p", { class: "note", role: "status" })];
  const element = make("section", { class: "slider" }, make("h2", {}, title));
  element.append(choice ? make("label", {}, "Prior", choice) : "", make("label", {}, position, input), holder, note);
  const seen = new Map([[`${start} `, first]]);
  const wanted = () => `${input.value} ${choice?.value ?? ""}`;
  const update = async () => {
    input.setAttribute("aria-valuetext", (position.textContent = label(Number(input.value))));
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    note.textContent = `The ring is the estimate at ${label(start).split(",")[0]}, and the line is zero. Each row has its own scale.`;
    for (let drawn; drawn !== wanted(); ) {
      drawn = wanted();
      try {
        if (!seen.has(drawn)) seen.set(drawn, await rowsAt(Number(input.value)));
        holder.replaceChildren(estimates(seen.get(drawn), first, reach));
      } catch (error) {
        if (error.name === "AbortError") return;
        if (!(error instanceof Problem)) throw error;
        holder.replaceChildren(make("p", {}, ...prose(error.message)));
      }
    }
    element.ariaBusy = "false";
  };
  input.addEventListener("input", update);
  choice?.addEventListener("change", update);
  update();
  return element;
}

function estimates(rows, first, reach) {
  const hasIntervals = "lower" in (rows[0] ?? {});
  const others = [first, reach].map((each) => new Map(each.map((row) => [row.name, row])));
  // On a short list a row stays in its place when it reaches 0. On a long one the zeros would bury the rest.
  const listed = rows.length > MOST_WITH_ZEROS ? rows.filter(({ value }) => value !== 0) : rows;
  const cells = listed.map((row) => {
    const [before, far] = others.map((byName) => byName.get(row.name) ?? {});
    const values = [row, before, far].flatMap(({ value, lower, upper }) => [value ?? 0, lower ?? 0, upper ?? 0]);
    const extent = Math.max(...values.map(Math.abs)) || 1;
    const percent = (value) => 50 + (45 * value) / extent;
    const track = make("td", { class: "track", "aria-hidden": "true" });
    for (const [kind, value] of [["zero", 0], ["before", before.value], ["interval", row.lower], ["now", row.value]]) {
      if (value == null) continue;
      const { style } = track.appendChild(make("span", { class: kind }));
      style.left = `${percent(value)}%`;
      if (kind === "interval") style.width = `${percent(row.upper) - percent(value)}%`;
    }
    const figures = [row.value, ...(hasIntervals ? [row.lower, row.upper] : [])];
    return [make("th", { scope: "row" }, row.name), ...figures.map((value) => make("td", {}, shown(value))), track];
  });
  const zeros = listed.length < rows.length && make("p", { class: "note" }, `The other ${(rows.length - listed.length).toLocaleString("en")} are 0.`);
  return make("div", {}, table(["name", ...(hasIntervals ? ["median", "lower", "upper"] : ["estimate"]), "position"], cells, "Estimates"), zeros);
}
