// Requests to the lecturer's routes in components/classroom/lecturer.py.

export const roomsUrl = (path = "") => new URL(`../../class/rooms${path}`, import.meta.url);

/** The server answered, and said no. */
export class Refusal extends Error {}

/** Resolves to the answer's JSON, or to `{}` once a file that it holds is saved. */
export async function ask(url, body) {
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    headers: { "X-Requested-With": "regplane" },
    signal: AbortSignal.timeout(20_000),
    body,
  }).catch(() => {
    throw new Error("The server does not answer. Is regplane still running?");
  });
  const filename = response.headers.get("Content-Disposition")?.match(/filename="(.+?)"/)?.[1];
  if (filename) return save(await response.blob(), filename);
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  if (answer?.error && !answer.retry) throw new Refusal(answer.error);
  throw new Error(answer?.error ?? `The server failed (status ${response.status}). Try again.`);
}

function save(blob, filename) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = filename;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  return {};
}
