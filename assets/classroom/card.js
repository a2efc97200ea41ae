// The card on the projector, and the poster that its QR code opens.

import { element } from "../js/explorer/dom.js";
import { polling } from "./polling.js";
import { ask, Refusal, roomsUrl, Unanswered } from "./server.js";

const OPEN_MS = 700;
const CLOSED_MS = 3000;
const RETRY_MS = 2000;

/** Calls `onChange` when the shown room's data have changed. */
export function mountCard(card, onChange) {
  // Outside the page's own element, whose type is all of one size when presenting.
  const poster = document.body.appendChild(element("dialog", { id: "room-poster" }));
  poster.setAttribute("aria-label", "How to join");
  let room, table, version;
  let stamp = "";

  const poll = polling(async (isCurrent) => {
    if (!room) return;
    const state = await ask(roomsUrl(`/${room}/state?known=${stamp}`)).catch((error) => error);
    if (!isCurrent()) return;
    if (state instanceof Error) return fail(state);
    if (state.card) draw(state);
    setTally(state.tally);
    setVersion(state.version);
    return state.open ? OPEN_MS : CLOSED_MS;
  });

  /** `data` is the link's value of that name. */
  function watch(data) {
    const former = room;
    [, room, table] = data?.match(/^room-([0-9a-z]+)-(runs|time)$/) ?? [];
    if (room === former) return markTable();
    version = undefined;
    draw({});
    poll();
  }

  function draw(state) {
    stamp = state.stamp ?? "";
    card.innerHTML = state.card ?? "";
    poster.innerHTML = state.poster ?? "";
    if (!state.poster) poster.close();
    markTable();
  }

  function fail(error) {
    if (error instanceof Refusal) {
      // Deleted or moved from elsewhere. The explorer says so when it redraws.
      draw({});
      return setVersion(undefined);
    }
    setTally(error instanceof Unanswered ? "Reconnecting…" : error.message);
    return RETRY_MS;
  }

  function setVersion(next) {
    if (next === version) return;
    version = next;
    onChange();
  }

  function setTally(text) {
    for (const tally of document.querySelectorAll("[data-tally]")) {
      if (tally.textContent !== text) tally.textContent = text;
    }
  }

  function markTable() {
    for (const button of card.querySelectorAll("[data-table]")) {
      button.setAttribute("aria-pressed", button.dataset.table === table);
    }
  }

  card.addEventListener("click", ({ target }) => {
    if (target.closest("[data-enlarge]")) poster.showModal();
  });
  return { watch, poll, room: () => room, table: () => table };
}
