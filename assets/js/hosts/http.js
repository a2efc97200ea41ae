// Talking to the server.

export const ROOT = new URL("../../", import.meta.url);
export const OWN_PAGE = { "X-Requested-With": "regplane" };
const PATIENCE_MS = 150_000;

export class Unreachable extends Error {
  message = "The server cannot be reached.";
}

/** Resolves to a good response. Rejects with the server's own words, or with Unreachable. */
export async function request(path, options = {}) {
  let response;
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    response = await fetch(new URL(path, ROOT), { headers: OWN_PAGE, signal, ...options });
  } catch {
    throw new Unreachable();
  }
  if (response.ok) return response;
  throw refusal(response.status, await response.json().catch(() => null));
}

export function refusal(status, body) {
  if (body?.error) return new Error(body.error);
  if ([0, 502, 503, 504].includes(status)) return new Unreachable();
  return new Error(`The server failed, with status ${status}.`);
}

export async function askFrames(ask) {
  const response = await request("api/frames", { method: "POST", body: JSON.stringify(ask) });
  const text = await response.text().catch(() => Promise.reject(new Unreachable()));
  return { ...JSON.parse(text), bytes: text.length };
}
