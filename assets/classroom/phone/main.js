// Every page under /join empties the outbox, also one that shows no open room.

import * as outbox from "./outbox.js";
import { enterRoom } from "./student.js";

const page = document.querySelector("main").dataset;
const redraw = page.room ? enterRoom(page) : () => {};

outbox.start(() => {
  const count = outbox.waiting().filter((entry) => entry.reason).length;
  const text = count ? `${count} ${count === 1 ? "run is" : "runs are"} waiting to be sent.` : "";
  const status = document.getElementById("outbox");
  if (status.textContent !== text) status.textContent = text;
  redraw();
});
