// The names that a model can use, for completion.

import { json } from "./api.js";

let words;

export const modelWords = () => (words ??= json("/v1/vocabulary", { patient: true }).then(wordsOf));

function wordsOf({ distributions, functions, calls, families, priors }) {
  const opened = (kind) => (name) => ({ name, kind, text: `${name}()`, caret: name.length + 1 });
  const written = ([name, own]) => ({ ...opened("distribution")(name), ...(own.length && { text: `${name}(${own.map((each) => `${each} = `).join(", ")})`, caret: name.length + own[0].length + 4 }) });
  const named = families.map((name) => ({ name, kind: "family" }));
  return [...Object.entries(distributions).map(written), ...functions.map(opened("function")), ...calls.map(opened("R's call")), ...named, ...priors.map(opened("prior"))];
}
