// The lecturer's side of the finger-tapping experiment.

import { on, tell } from "../js/explorer/dom.js";
import { mountCard } from "./card.js";
import { mountPanel } from "./panel.js";
import { ask, roomsUrl } from "./server.js";

/**
 * `panel` is an empty element in a dialog, and `card` one beside the scene. `link()` is the
 * explorer's link, `open(query)` loads another, and `refresh()` redraws. Call `watch` with each new
 * `data` value.
 */
export function mountClassroom({ panel, card, link, open, refresh }) {
  const dialog = panel.closest("dialog");
  const projected = mountCard(card, refresh);
  // The last link of each table that the lecturer has switched away from, by its `data` value.
  const lastLinks = new Map();
  let switches = 0;

  const pages = mountPanel(panel, ({ show, dismiss, deleted }) => {
    if (dismiss) dialog.close();
    if (show) open(show);
    if (deleted && deleted === projected.room()) open("data=textbook");
    else projected.poll();
  });

  /** Resolves to the answer, or to null once the reason is on screen. */
  async function send(path, fields, failure) {
    tell("room");
    try {
      return await ask(roomsUrl(path), new URLSearchParams(fields));
    } catch (error) {
      tell("room", `${failure} ${error.message}`);
      return null;
    }
  }

  async function switchTo(table) {
    const turn = ++switches, room = projected.room(), current = link();
    const data = `room-${room}-${table}`;
    if (current.get("data") === data) return;
    lastLinks.set(current.get("data"), current);
    const fields = { current, earlier: lastLinks.get(data) ?? "" };
    const answer = await send(`/${room}/switch/${table}`, fields, "The table was not switched.");
    const stillWanted = turn === switches && link().get("data") === current.get("data");
    if (answer && stillWanted) open(answer.show);
  }

  function watch(data) {
    tell("room");
    projected.watch(data);
  }

  on("click", ".room-card [data-table]", ({ dataset }) => switchTo(dataset.table));
  on("click", ".classroom [data-show]", ({ dataset: { show: room } }) => {
    dialog.close();
    if (room !== projected.room() || !card.hasChildNodes()) open(`data=room-${room}-runs`);
  });
  on("click", "[data-room-action]", async ({ dataset: { roomAction, run = "" } }) => {
    await send(roomAction, { run }, "The change was not confirmed.");
    projected.poll();
  });

  // Browsers from before 2025 fire no event when a dialog opens.
  const follow = () => dialog.open ? pages.enter(projected.room()) : pages.leave();
  new MutationObserver(follow).observe(dialog, { attributeFilter: ["open"] });
  follow();
  return { watch };
}
