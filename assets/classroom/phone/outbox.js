// A run is saved before it is sent, and sent until the server acknowledges it or refuses for good.
// Each has its own key, so that two tabs never overwrite each other's, and its own id, so that
// the server stores it once however often it arrives.

import * as store from "./store.js";

const TIMEOUT_MS = 20_000;
const FIRST_RETRY_MS = 1000;
const LAST_RETRY_MS = 15_000;

let notify = () => {};
let sending = false;
let delay = FIRST_RETRY_MS;
let timer;

const all = () => store.readAll("run.").sort((a, b) => a.finished - b.finished);
const save = (entry) => store.write(`run.${entry.run.id}`, entry);

export const waiting = () => all().filter((entry) => entry.status === "waiting");
export const runsOf = (student) => all().filter((entry) => entry.run.student === student);

export function start(onChange) {
  notify = onChange;
  addEventListener("online", flush);
  addEventListener("storage", onChange);
  document.addEventListener("visibilitychange", () => document.hidden || flush());
  flush();
}

export function add(url, run) {
  save({ url, run, taps: run.times.length, finished: Date.now(), status: "waiting" });
  delay = FIRST_RETRY_MS;
  flush();
}

/** Drops a student's finished runs. Those still waiting are sent all the same. */
export function forget(student) {
  for (const { run, status } of runsOf(student)) {
    if (status !== "waiting") store.remove(`run.${run.id}`);
  }
}

async function flush() {
  notify();
  if (sending) return;
  sending = true;
  clearTimeout(timer);
  for (const entry of waiting()) {
    const outcome = await send(entry);
    // Another tab may have settled it meanwhile.
    if (store.read(`run.${entry.run.id}`)?.status === "waiting") save({ ...entry, ...outcome });
    notify();
  }
  sending = false;
  if (waiting().length === 0) return;
  // Jitter, so that a class does not return all at once to a server that has just restarted.
  timer = setTimeout(flush, delay * (0.5 + Math.random()));
  delay = Math.min(2 * delay, LAST_RETRY_MS);
}

async function send({ url, run }) {
  const answer = await post(url, run).catch(() => null);
  // Only regplane's own answer settles a run: a Wi-Fi login page also says 200.
  if (answer?.id === run.id) return { status: "sent", run: { ...run, times: [] }, answer };
  if (answer?.error && answer.retry === false) return { status: "refused", reason: answer.error };
  return { reason: answer?.error ?? "The server cannot be reached." };
}

async function post(url, run) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), TIMEOUT_MS);
  const response = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(run),
    signal: controller.signal,
  });
  return response.json();
}
