// Requests to the lecturer's routes in components/classroom/lecturer.py.

import { saveFile } from "../js/dom.js";
import { OWN_PAGE } from "../js/server.js";

export const roomsUrl = (path = "") => new URL(`../../class/rooms${path}`, import.meta.url);

/** The server answered, and said no. */
export class Refusal extends Error {}

/** Resolves to the answer's JSON, or to `{}` once a file that it holds is saved. */
export async function ask(url, body) {
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    headers: OWN_PAGE,
    signal: AbortSignal.timeout(20_000),
    body,
  }).catch(() => {
    throw new Error("The server does not answer. Is regplane still running?");
  });
  const filename = response.headers.get("Content-Disposition")?.match(/filename="(.+?)"/)?.[1];
  if (filename) {
    saveFile(await response.blob(), filename);
    return {};
  }
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  if (answer?.error && !answer.retry) throw new Refusal(answer.error);
  throw new Error(answer?.error ?? `The server failed (status ${response.status}). Try again.`);
}
