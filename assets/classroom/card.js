// The card on the projector. It polls only while an open room is shown in a visible tab.

import { ask, Refusal, roomsUrl } from "./server.js";

const POLL_MS = 700;
const RETRY_MS = 2000;

export function mountCard(card, onChange) {
  let data = "";
  let room = null;
  let known = null;
  let timer;
  let latest = 0;

  function watch(value) {
    data = value ?? "";
    const id = data.match(/^room-([0-9a-z]+)-(runs|time)$/)?.[1] ?? null;
    if (id === room) return markTable();
    room = id;
    known = null;
    card.replaceChildren();
    poll();
  }

  async function poll({ redraw = !known } = {}) {
    clearTimeout(timer);
    const turn = ++latest;
    if (!room) return;
    const state = await ask(roomsUrl(`/${room}/state${redraw ? "?card" : ""}`)).catch((e) => e);
    if (turn !== latest) return;
    if (state instanceof Error) return fail(state);
    if (!redraw && state.open !== known.open) return poll({ redraw: true });
    show(state);
    if (state.open) schedule(POLL_MS);
  }

  function show(state) {
    if (state.card) card.innerHTML = state.card;
    markTable();
    setTally(state.tally);
    const changed = state.version !== known?.version;
    known = state;
    if (changed) onChange(room);
  }

  function fail(error) {
    if (error instanceof Refusal) {
      // Deleted or moved from elsewhere: the explorer says so when it redraws.
      if (known) onChange(room);
      known = null;
      return card.replaceChildren();
    }
    setTally("Reconnecting…");
    // The server may come back with another --host, and so with another card.
    known = null;
    schedule(RETRY_MS);
  }

  function schedule(delay) {
    if (!document.hidden) timer = setTimeout(poll, delay);
  }

  function setTally(text) {
    for (const tally of card.querySelectorAll("[data-tally]")) {
      if (tally.textContent !== text) tally.textContent = text;
    }
  }

  function markTable() {
    for (const button of card.querySelectorAll("[data-show]")) {
      button.setAttribute("aria-pressed", button.dataset.show === `data=${data}`);
    }
  }

  document.addEventListener("visibilitychange", () => document.hidden || poll());
  return { watch, poll, room: () => room };
}
