// What one click can do from a result: further analyses of its model, or of its best.

import { analyses, describedData, modelsAsText, typedOptions, typedQuestion } from "./analyses.js";
import { button, make } from "./dom.js";
import { showProblem } from "./problems.js";
import { run, say } from "./running.js";
import { newModel, optionsOf, replaceWork, work } from "./workspace.js";

const OF_ONE_MODEL = { fits: "Estimates", profiles: "Profile", diagnostics: "Check", predictions: "Predict", terms: "Test terms" };
const BAYESIAN = { posteriors: "Posterior" };
const PENALTIES = { Lasso: [1], Ridge: [0], "Both, side by side": [0, 1] };
const CARRIED_OVER = ["integration", "inference", "level", "draws"];

export function nextSteps(job, request) {
  const { analysis, result } = job;
  const line = (label, buttons) => make("div", { class: "line next", role: "group", "aria-label": "Next steps" }, make("span", { class: "note" }, label), ...buttons);
  const chip = (text, next, options, best) => button(text, (event) => follow(next, { ...request, subset: result.subset ?? request.subset }, options, best).catch((error) => showProblem(error, event.target)), { class: "chip" });
  if (analysis === "regularizations") {
    // One seed gives the same rows the same folds.
    const others = Object.entries(PENALTIES).filter(([, alpha]) => String(alpha) !== String(result.alphas.map((each) => each.alpha).sort()));
    return line("On the same folds:", others.map(([text, alpha]) => chip(text, analysis, { ...request, alpha, seed: result.seed })));
  }
  const ranked = request.models && result.best;
  if (!ranked && (!request.model || request.penalty || analyses.get(analysis).selects || analysis === "posteriors")) return "";
  if (result.criterion?.startsWith("q")) return line("For profiles and checks that allow for c-hat, fit a model with a quasi family.", []);
  const steps = Object.entries(analysis === "bayesian-comparisons" ? BAYESIAN : OF_ONE_MODEL).filter(([next]) => next !== analysis);
  const carried = Object.fromEntries(CARRIED_OVER.map((field) => [field, request[field]]));
  return line(ranked ? "From the best model:" : "From this model:", steps.map(([next, text]) => chip(text, next, carried, ranked && result.best)));
}

/** The workspace keeps its other models. It keeps its diagram too, unless the result has one. */
async function follow(analysis, request, options, best) {
  const sameData = JSON.stringify(request.data) === JSON.stringify(work.data?.reference);
  const [data, models] = await Promise.all([sameData ? work.data : describedData(request.data), modelsAsText(best ? request.models : [request.model])]);
  const { text, name } = best ? models.find(({ called }) => called === best) : models[0];
  const typed = { ...(sameData && !options.model && optionsOf(analysis)), ...(await typedOptions(analysis, options)) };
  const causal = request.causal ? typedQuestion(request.causal) : work.causal;
  const changes = (own, next) => Object.entries(own).some(([name, value]) => value && String(value).trim() !== String(next[name]).trim());
  const lost = !sameData || changes(optionsOf(analysis), typed) || changes(work.causal, causal);
  const rows = request.subset ?? "";
  const note = lost ? "That replaced some of your settings. Undo brings them back." : rows === work.subset ? "" : "“Only rows where” now keeps that result's rows.";
  replaceWork(() => {
    const model = work.models.find((each) => each.text === text && each.name.trim() === name) ?? newModel(text, name);
    if (!work.models.includes(model)) work.models.push(model);
    Object.assign(work, { analysis, data, causal, subset: rows, chosen: model.id, averaged: false }, sameData || { typed: "" });
    work.options[analysis] = typed;
  });
  say(note);
  await run();
}
