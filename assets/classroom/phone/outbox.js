// What the phone has for the server: runs, and corrections to a student's answers.
//
// An entry is saved before it is sent, and sent until the server acknowledges it or refuses for
// good. Each has its own key, so that two tabs never overwrite each other's, and its own id, so
// that the server stores it once however often it arrives.

import { fetchJson } from "./server.js";
import * as store from "./store.js";

const FIRST_RETRY_MS = 1000;
const LAST_RETRY_MS = 15_000;

let notify = () => {};
let sending = false;
let delay = FIRST_RETRY_MS;
let timer;

const bodyOf = (entry) => entry.run ?? entry.correction;
const keyOf = (entry) => `${entry.run ? "run" : "correction"}.${bodyOf(entry).id}`;
const all = (kind) => store.readAll(`${kind}.`).sort((a, b) => a.finished - b.finished);
const isWaiting = (entry) => entry?.status === "waiting";
const by = (student) => (entry) => bodyOf(entry).student === student;
const waiting = () => [...waitingRuns(), ...all("correction").filter(isWaiting)];

export const waitingRuns = () => all("run").filter(isWaiting);
export const runsOf = (student) => all("run").filter(by(student));
export const lastCorrectionOf = (student) => all("correction").filter(by(student)).pop();
export const isSaved = (entry) => store.isDurable(keyOf(entry));

export function start(onChange) {
  notify = onChange;
  addEventListener("online", hurry);
  addEventListener("storage", () => sending || timer ? notify() : flush());
  document.addEventListener("visibilitychange", () => document.hidden || flush());
  flush();
}

export function addRun(url, run) {
  add({ url, run, taps: run.times.length, finished: Date.now() });
}

export function addCorrection(url, correction) {
  add({ url, correction, finished: correction.answered });
}

/** Drops what a student has finished sending. What is still waiting is sent all the same. */
export function forget(student) {
  for (const entry of [...all("run"), ...all("correction")].filter(by(student))) {
    if (!isWaiting(entry)) store.remove(keyOf(entry));
  }
}

/** Tries now, because whatever was in the way may have gone. */
export function hurry() {
  delay = FIRST_RETRY_MS;
  flush();
}

function add(entry) {
  store.write(keyOf(entry), { ...entry, status: "waiting" });
  hurry();
}

async function flush() {
  notify();
  if (sending) return;
  sending = true;
  timer = clearTimeout(timer);
  for (const entry of waiting()) {
    const outcome = await send(entry);
    // Another tab may have settled it meanwhile.
    if (isWaiting(store.read(keyOf(entry)))) store.write(keyOf(entry), { ...entry, ...outcome });
    notify();
  }
  sending = false;
  if (waiting().length === 0) return;
  // Jitter, so that a class does not return all at once to a server that has just restarted.
  timer = setTimeout(flush, delay * (0.5 + Math.random()));
  delay = Math.min(2 * delay, LAST_RETRY_MS);
}

async function send(entry) {
  const { url, run, finished } = entry, body = bodyOf(entry);
  // A correction reaches only the runs that the server has, so it waits for the student's others.
  const ahead = run ? null : runsOf(body.student).find(isWaiting);
  if (ahead) return { reason: ahead.reason };
  // Answers that carry no date are as new as their run.
  const answer = await fetchJson(url, { answered: finished, ...body }).catch(() => null);
  // Only regplane's own answer settles an entry: a Wi-Fi login page also says 200.
  if (answer?.id === body.id) return { status: "sent", run: run && { ...run, times: [] }, answer };
  if (answer?.error && answer.retry === false) return { status: "refused", reason: answer.error };
  return { reason: answer?.error ?? "The server has not answered." };
}
