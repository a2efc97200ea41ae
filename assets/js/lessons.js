// Stepping through a lesson.

import { byId, element, on, recall, tell } from "./dom.js";
import { askFrames, request } from "./server.js";

export const OWN = "mine";
// A step's words describe one model. While these keys are as it set them, its numbers are live.
const SUBJECT =
  /^(data|sheet|y|x|square|interact|intercept|clustered|omit|distance|view|term|(as|on|type)\..*)$/;

const subjectOf = (link) => JSON.stringify([...link].filter(([key]) => SUBJECT.test(key)).sort());

/** Resolves to the lesson as the server has checked it, with the facts that each step quotes. */
export async function fetchLesson(name, file = JSON.stringify(recall("lesson"))) {
  if (name === OWN && file === "null") throw new Error("This browser has no lesson of its own.");
  const response =
    await (name === OWN
      ? request("api/lessons", { method: "POST", body: file })
      : request(`api/lessons/${encodeURIComponent(name)}`));
  return response.json();
}

export function mountLessons(explorer, presenting, open) {
  let current = null;
  let facts = {};

  function write() {
    byId("lesson").classList.toggle("open", current !== null);
    if (!current) return;
    const { lesson, index, answered } = current, step = lesson.steps[index];
    const { own } = current;
    const strayed = own && (own.subject !== subjectOf(explorer.link) ||
      Object.values(facts).some((fact) => fact === "undefined"));
    const numbers = strayed ? own.facts : facts;
    byId("lesson").classList.toggle("strayed", Boolean(strayed));
    const filled = (text) =>
      text.replace(
        /\{(\w+)\}/g,
        (all, name) => current.facts[index].includes(name) ? numbers[name] ?? "…" : all,
      );
    byId("lesson-text").textContent = filled(step.text);
    const answer = element("span", { className: answered ? "" : "withheld" }, filled(step.answer));
    byId("lesson-question").replaceChildren(element("b", {}, filled(step.question)), " ", answer);
    byId("lesson-place").textContent = `${index + 1} / ${lesson.steps.length}`;
    byId("lesson-back").ariaDisabled = index === 0 && !answered;
    byId("lesson-next").ariaDisabled = index === lesson.steps.length - 1 && !unanswered();
  }

  const unanswered = () => current.lesson.steps[current.index].answer && !current.answered;

  /** With a `link`, the step's text goes with that screen instead of the step's own. */
  async function enter(index, link = null) {
    const step = current.lesson.steps[index];
    Object.assign(current, { index, answered: false, own: null });
    explorer.facts = current.facts[index];
    presenting.use(step.controls);
    facts = {};
    const query = new URLSearchParams(link ?? step.link);
    query.set("lesson", current.name);
    query.set("step", index + 1);
    const entered = current, ask = { link: step.link, facts: explorer.facts };
    const [own] = await Promise.all([askFrames(ask).catch(() => null), explorer.load(query)]);
    if (own && current === entered && current.index === index) {
      current.own = {
        subject: subjectOf(new URLSearchParams(own.link)),
        facts: own.frames[0].facts,
      };
    }
    write();
  }

  function leave() {
    current = null;
    explorer.facts = [];
    presenting.use(null);
    write();
  }

  on("click", "#lesson-next", () => {
    if (unanswered()) current.answered = true, write();
    else if (current.index + 1 < current.lesson.steps.length) enter(current.index + 1);
  });
  on("click", "#lesson-back", () => {
    if (current.answered) current.answered = false, write();
    else if (current.index > 0) enter(current.index - 1);
  });
  on("click", "#lesson-restore", () => enter(current.index));
  explorer.addEventListener("screen", write);
  on("click", "#lesson-close", () => {
    leave();
    explorer.note({ lesson: null, step: null });
    presenting.markInUse();
  });
  on("click", "[data-lesson]", (button) => {
    button.closest("dialog").close();
    open({ lesson: button.dataset.lesson });
  });
  explorer.addEventListener("frame", ({ detail }) => {
    facts = detail.frame.facts;
    if (current) write();
  });

  /** Loads a link, with its lesson if it names one. */
  return async function load(link) {
    const name = link.get("lesson");
    if (name === null) return leave(), explorer.load(link);
    try {
      current = { name, ...await fetchLesson(name), index: 0 };
    } catch (error) {
      leave();
      for (const key of ["lesson", "step"]) link.delete(key);
      await explorer.load(link);
      return tell("lesson", `The lesson “${name.slice(0, 60)}” was not opened. ${error.message}`);
    }
    const asked = link.get("step") ?? "1", exists = asked - 1 in current.lesson.steps;
    const bare = [...link.keys()].every((key) => key === "lesson" || key === "step");
    await enter(exists ? asked - 1 : 0, bare ? null : link);
    if (!exists) tell("lesson", `“step=${asked.slice(0, 20)}” was ignored: there is no such step.`);
  };
}
