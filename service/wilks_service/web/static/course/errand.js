// Why the user came from an assignment to the workbench, and the way back.

import { byId, make } from "../dom.js";
import { me } from "../session.js";
import { WORK, keep, kept } from "../storage.js";

let errand;

/** It has the `page` to go back to and its `title`; and for an instructor, the assignment that they are `asking` for and any question that they are `replacing`. */
export const currentErrand = () => (errand === undefined ? (errand = kept(WORK.errand)) : errand);
export const setErrand = (next) => keep(WORK.errand, (errand = next));

export function showErrand() {
  const { page, title, asking, replacing } = currentErrand() ?? {};
  const words = [
    me.workbench_closed_by && `Your instructor has closed the workbench during “${me.workbench_closed_by}”. `,
    asking && (replacing ? "Change the analysis and run it. Then choose the new answer above its result. " : "Run an analysis. Then choose “Set students a question on this” above its result. "),
    page && make("a", { href: `#/${page}` }, `Back to “${title}”`),
  ].filter(Boolean);
  byId("errand").replaceChildren(...words);
  byId("errand").hidden = !words.length;
}
