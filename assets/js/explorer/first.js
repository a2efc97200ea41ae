// The answers that came with the page, so that the first frame needs no request.

import { OF_THE_PAGE, without } from "./address.js";
import { byId } from "./dom.js";

// They change no frame, so one answer serves whatever their values.
const IDLE_KEYS = ["camera", ...OF_THE_PAGE];

function subject(query) {
  const link = without(query, IDLE_KEYS);
  link.sort();
  return String(link);
}

/** The answer, with those keys as the link has them. */
function adapted(answer, query) {
  const link = new URLSearchParams(answer.link), asked = new URLSearchParams(query);
  for (const key of IDLE_KEYS) {
    link.delete(key);
    for (const value of asked.getAll(key)) link.append(key, value);
  }
  return { ...answer, link: String(link) };
}

/** Only the first request for a frame is answered so: after that, the data may have changed. */
export function withFirstAnswers(transport) {
  const { lessons = {}, frames = {} } = JSON.parse(byId("first-answers")?.textContent ?? "{}");
  const waiting = Object.entries(frames);
  return {
    ...transport,
    lesson: (name) => Object.hasOwn(lessons, name) ? lessons[name] : transport.lesson(name),
    frames(request) {
      const found = waiting.splice(0).find(([query]) => subject(query) === subject(request.link));
      if (!found || request.vary) return transport.frames(request);
      const [query, answer] = found;
      const same = String(new URLSearchParams(query)) === request.link;
      return JSON.stringify(same ? answer : adapted(answer, request.link));
    },
  };
}
