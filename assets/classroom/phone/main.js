// Every page under /join empties the outbox, also one that shows no open room.

import * as outbox from "./outbox.js";
import { setText } from "./page.js";
import { watchRoom } from "./room.js";
import { enterRoom } from "./student.js";

const page = document.querySelector("main").dataset;
// With the room's id in the address, a reload is never taken for a guess at a code.
if (page.address) history.replaceState(null, "", page.address);

let redraw = () => {};
if (document.getElementById("closed")) {
  watchRoom(page.url, "closed", (state) => state === "closed" || location.reload())();
} else if (page.room) {
  redraw = enterRoom(page);
}

outbox.start(() => {
  const waiting = outbox.waitingRuns();
  const subject = waiting.length === 1 ? "1 run is" : `${waiting.length} runs are`;
  const isHeldUp = waiting.some((entry) => entry.reason);
  setText("outbox", isHeldUp ? `${subject} waiting to be sent.` : "");
  redraw();
});
