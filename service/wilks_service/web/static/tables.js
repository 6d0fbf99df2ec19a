// Keeps every number of a report in sight. A table that is too wide even with its words wrapped is set as a list of rows.

import { make } from "./dom.js";

export function fitTables(article, signal) {
  const holders = [...article.querySelectorAll(".scrolls")].filter((holder) => !holder.closest(".slider, .grid, .reading"));
  for (const holder of holders) {
    const headers = [...holder.querySelectorAll("th")];
    const names = headers.map(({ textContent }) => textContent);
    for (const row of holder.querySelectorAll("tbody tr")) [...row.cells].forEach((cell, at) => (cell.dataset.label = names[at]));
    headers.forEach((header, at) => header.replaceChildren(...names[at].split(/(?<=_)/).flatMap((part) => [part, make("wbr")])));
    holder.removeAttribute("tabindex");
  }
  let width;
  const observer = new ResizeObserver(([{ contentRect }]) => {
    if (width === contentRect.width) return;
    width = contentRect.width;
    // The change of height is left to the next frame, where it starts no second round of this one.
    requestAnimationFrame(fit);
  });
  function fit() {
    for (const holder of holders) holder.classList.remove("stacked");
    for (const holder of holders.filter((each) => each.scrollWidth > each.clientWidth)) holder.classList.add("stacked");
  }
  fit();
  observer.observe(article);
  signal.addEventListener("abort", () => observer.disconnect());
}
