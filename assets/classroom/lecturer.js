// The lecturer's side of the finger-tapping experiment.

import { mountCard } from "./card.js";
import { mountPanel } from "./panel.js";

/**
 * `panel` is an empty element in a dialog, and `card` one beside the scene. `open(query)` loads a
 * link in the explorer, and `refresh()` redraws it. Call `watch` with each new `data` value.
 */
export function mountClassroom({ panel, card, open, refresh }) {
  const dialog = panel.closest("dialog");

  const projected = mountCard(card, (room) => {
    refresh();
    if (dialog.open) pages.update(room);
  });

  const pages = mountPanel(panel, ({ show, dismiss, deleted }) => {
    if (dismiss) dialog.close();
    if (show) open(show);
    if (deleted && deleted === projected.room()) open("data=textbook");
    else projected.poll();
  });

  function showTable({ target }) {
    if (!target.dataset.show) return;
    dialog.close();
    if (target.getAttribute("aria-pressed") !== "true") open(target.dataset.show);
  }

  panel.addEventListener("click", showTable);
  card.addEventListener("click", showTable);
  dialog.addEventListener("toggle", () => dialog.open && pages.enter(projected.room()));
  if (dialog.open) pages.enter(null);
  return { watch: projected.watch };
}
