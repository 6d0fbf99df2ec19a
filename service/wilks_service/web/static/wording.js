// What the page calls things, and how it puts the server's messages in those terms.

import { make } from "./dom.js";

/** By group, in the order of the menu. An analysis that is not here comes last, under its summary. */
export const TITLES = {
  "Fit and compare": { fits: "Fit a model", comparisons: "Compare models", diagnostics: "Check the fit" },
  "Intervals and effects": {
    profiles: "Profile intervals", regions: "Joint region", bootstraps: "Bootstrap intervals", predictions: "Predictions",
    terms: "Tests of terms", means: "Marginal means",
  },
  "Choose terms": { subsets: "All subsets", regularizations: "Lasso and ridge", "cross-validations": "Cross-validation" },
  Bayesian: {
    posteriors: "Posterior", "bayesian-comparisons": "Compare posteriors", "model-probabilities": "Probabilities of terms",
    loo: "LOO of a log-likelihood matrix",
  },
  "Plan a study": { dags: "What to adjust for", simulations: "Simulation study" },
};

export const titleOf = (analysis) => Object.values(TITLES).find((group) => Object.hasOwn(group, analysis))?.[analysis];

/** Each option's label, and an example of what it takes. One with a dot is for that analysis alone. */
const OPTIONS = {
  above: ["Chance of exceeding", "5, 10"], adjust: ["A set to judge", "age, soil"], along: ["Along"],
  alpha: ["Lasso or ridge", "0, 1"], at: ["New data", "dbh = 5, 10, 15"], "means.at": ["At these values", "dbh = 5, 10"],
  bayes_factors: ["Bayes factors"], budget: ["Budget"], by: ["Within each level of"], c_hat: ["Dispersion"],
  contrasts: ["Contrasts"], control: ["Control level"], criterion: ["Criterion"], derived: ["Derived quantities", "max_kill = 1/h"],
  draws: ["Draws"], extend: ["Add new groups to"], folds: ["Folds"], grid: ["Grid size"], group: ["For no fitted group"],
  groups: ["Keep together"], inference: ["Inference"], integration: ["Integration"], keep: ["Always keep"],
  lambdas: ["Lambdas", "10^seq(-3, 0, 0.5)"], level: ["Confidence level"], matrices: ["Covariance matrix"],
  max_refits: ["Most refits"], max_terms: ["Most terms"], method: ["Method"], n: ["Size of each study"], of: ["Quantity to predict"],
  "means.of": ["Means of"], on: ["Penalise only"], parameter: ["Of the parameter"], parameters: ["Coefficients", "a, b"],
  penalty: ["Penalty"], points: ["Points to test", "a = 0.5, h = 0.0125"], price: ["Price"], prior_inclusion: ["Prior chance of a term"],
  r_eff: ["Relative efficiency"], ranges: ["Ranges", "a = 0.3, 0.8"], refit: ["Repair unreliable rows"], replicates: ["Replicates"],
  rivals: ["Rival diagrams", "direct = x -> y"], save: ["Datasets to keep"], seed: ["Seed"], select: ["Choose terms of"],
  slope: ["Slopes along"], standardise: ["Standardise the columns"], steps: ["Steps"], stratify: ["Stratify by", "TRUE"],
  test_level: ["Level of tests"], test_method: ["Test by"], tests: ["Pairs to test", "reduced vs full"], top: ["Rows to show"],
  unpenalised: ["Do not penalise"], validation: ["Validation data", "Paste a table, with its header"],
  decimal: ["Decimal mark"], dates: ["Order of dates"], earliest_year: ["Two-digit years from", "1930"], separator: ["Separator", "semicolon"],
  skip: ["Lines above the header"], missing: ["Codes for missing values", "NA, -999"], sheet: ["Sheet"],
};

export function wordsFor(name, analysis) {
  const [label = name, sample = ""] = OPTIONS[`${analysis}.${name}`] ?? OPTIONS[name] ?? [];
  return { label, sample };
}

/** The options that show without being unfolded. */
export const PROMINENT = new Set([
  ...["adjust", "alpha", "at", "bayes_factors", "by", "criterion", "derived", "folds", "n", "of", "parameters", "points"],
  ...["select", "validation"],
]);

/** Where the server's words are for a program. */
const OWN_HINTS = {
  unauthorized: "Check it, or ask your instructor for a new one.",
  too_many_jobs: "Wait for one to finish, or cancel it under Earlier results.",
  storage_full: "Delete some under Earlier results.",
};

export const hintOf = ({ code, field, hint }) => OWN_HINTS[code] ?? (code === "not_found" && field ? "Choose the file again." : hint);

/** With the page's own names in the place of routes and queries. A sentence that still has one is left out. */
export function spoken(text) {
  const titled = text
    .replace(/^The request: (.)/, (_, letter) => letter.toUpperCase())
    .replace(/\/v1\/([a-z-]+)/g, (route, name) => (titleOf(name) ? `“${titleOf(name)}”` : route))
    .replace(/`\?(\w+)=([^`]*)`/g, (_, name, value) => `“${wordsFor(name).label}: ${value}”`);
  return titled.split(/(?<=\.)(?= )/).filter((sentence) => !/(^|\s)\/(v1\/|docs\b|openapi)|With curl|`-d`/.test(sentence)).join("");
}

/** Text with what it has in backquotes as code. */
export const coded = (text) => text.split(/`((?:`[\p{L}\d_%][^`]*`|[^`])+)`/u).map((piece, at) => (at % 2 ? make("code", {}, piece) : piece));

/** A message from the server. */
export const prose = (text) => coded(spoken(text));
