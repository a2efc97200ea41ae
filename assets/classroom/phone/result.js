// A student's own runs, and whether each has reached the class.

import { drawRates } from "./chart.js";
import { isDurable } from "./store.js";

const STATUS = { waiting: "Waiting", sent: "Sent", refused: "Not counted" };

const element = (id) => document.getElementById(id);

export function drawResult(entries, duration) {
  const last = entries[entries.length - 1];
  if (!last) return;
  element("total").textContent = `${last.taps} ${last.taps === 1 ? "tap" : "taps"}`;
  drawDelivery(last);
  const curves = entries.map((entry) => entry.answer).filter(Boolean);
  element("rates").hidden = !last.answer;
  element("legend").hidden = curves.length < 2;
  if (last.answer) drawRates(element("rates").querySelector("svg"), curves, last.answer, duration);
  element("history").tBodies[0].replaceChildren(...entries.map(row).reverse());
}

function drawDelivery(entry) {
  const delivery = element("delivery");
  const text = describe(entry);
  delivery.dataset.status = entry.status;
  if (delivery.textContent !== text) delivery.textContent = text;
}

function describe({ status, reason, answer }) {
  if (status === "sent") return `✓ Sent to the class as run ${answer.number}.`;
  if (status === "refused") return `Not counted. ${reason}`;
  if (!reason) return "Sending…";
  return isDurable()
    ? `${reason} Your run is safe on this device, and this page keeps trying to send it.`
    : `${reason} Keep this page open: it keeps trying, and this browser cannot save your run.`;
}

function row({ run, taps, status }) {
  const cells = document.createElement("tr");
  for (const text of [run.hand, run.finger, taps, STATUS[status]]) {
    cells.insertCell().textContent = text;
  }
  return cells;
}
