// Whether the room is open. Hundreds of phones ask, so they keep asking only while it is not.

import { polling } from "../polling.js";
import { fetchJson } from "./server.js";

const POLL_MS = 3000;

/** Calls `onState` with "open", "closed" or "deleted". Returns the function that asks now. */
export function watchRoom(url, state, onState) {
  return polling(async (isCurrent) => {
    const answer = await fetchJson(url).catch(() => null);
    if (!isCurrent()) return;
    if (answer?.state) onState(state = answer.state);
    // Jitter, so that a class does not ask in step.
    if (state === "closed") return POLL_MS * (0.5 + Math.random());
  });
}
