// Requests to the lecturer's routes in components/classroom/lecturer.py.

import { saveFile } from "../js/explorer/dom.js";
import { OWN_PAGE } from "../js/hosts/http.js";

export const roomsUrl = (path = "") => new URL(`../../class/rooms${path}`, import.meta.url);

/** The server answered, and said no. */
export class Refusal extends Error {}

/** No word came from regplane, so a change may or may not have been made. */
export class Unanswered extends Error {
  message = "The server does not answer. Is regplane still running?";
}

/** Resolves to the answer's JSON, or to `{}` once a file that it holds is saved. */
export async function ask(url, body) {
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    headers: OWN_PAGE,
    signal: AbortSignal.timeout(20_000),
    body,
  }).catch(() => {
    throw new Unanswered();
  });
  const filename = response.headers.get("Content-Disposition")?.match(/filename="(.+?)"/)?.[1];
  if (filename) {
    saveFile(await response.blob(), filename);
    return {};
  }
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  if (answer?.error && !answer.retry) throw new Refusal(answer.error);
  if (answer?.error) throw new Error(answer.error);
  const message = `The server failed, with status ${response.status}.`;
  throw Object.assign(new Unanswered(), response.status === 500 && { message });
}
