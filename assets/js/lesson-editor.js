// Building one's own lesson. It is kept in this browser, and saved as a file.

import { byId, chooseFile, element, on, recall, remember, saveFile } from "./dom.js";
import { fetchLesson, OWN } from "./lessons.js";
import { written } from "./screen.js";

const FIELDS = { text: "Text", question: "Question (optional)", answer: "Its answer" };

export function mountLessonEditor(explorer, open) {
  const stored = () => recall("lesson") ?? { format: 1, title: "My lesson", steps: [] };
  let lesson = stored();
  const complain = (text) => byId("lesson-fault").textContent = text;

  function keep() {
    const kept = remember("lesson", lesson);
    complain(kept ? "" : "This browser will not store the lesson. Save it as a file.");
  }

  function field(owner, key, label, kind = "textarea") {
    const maxLength = kind === "input" ? 200 : 1000;
    const input = element(kind, { value: owner[key] ?? "", placeholder: label, maxLength });
    input.ariaLabel = label;
    input.addEventListener("input", () => (owner[key] = input.value, keep()));
    return input;
  }

  function stepItem(step, index) {
    const { steps } = lesson;
    const action = (text, label, act, disabled = false) =>
      element("button", { ariaLabel: `${label} step ${index + 1}`, disabled, onclick: act }, text);
    const edit = (change) => () => (change(), keep(), draw());
    const actions = [
      action("Show", "Show", () => start(index + 1)),
      action(
        "↑",
        "Move up",
        edit(() => steps.splice(index - 1, 0, ...steps.splice(index, 1))),
        !index,
      ),
      action("Remove", "Remove", edit(() => steps.splice(index, 1))),
    ];
    const fields = Object.entries(FIELDS).map(([key, label]) => field(step, key, label));
    return element("li", {}, ...fields, element("div", { className: "buttons" }, ...actions));
  }

  function draw() {
    const list = element("ol", {}, ...lesson.steps.map(stepItem));
    const parts = lesson.steps.length ? [field(lesson, "title", "Title", "input"), list] : [];
    byId("lesson-editor").replaceChildren(...parts);
    byId("start-own").disabled = byId("save-lesson").disabled = !lesson.steps.length;
  }

  function start(step) {
    byId("lessons-dialog").close();
    open({ lesson: OWN, step });
  }

  on("click", "[data-opens=lessons-dialog]", () => {
    lesson = recall("lesson") ?? lesson; // Another tab may have added to it.
    draw();
  });
  on("click", "#add-step", () => {
    const link = new URLSearchParams(explorer.link);
    for (const key of ["lesson", "step"]) link.delete(key);
    const controls = [...document.querySelectorAll(".in-use")].map(({ dataset }) => dataset.key);
    lesson.steps.push({ link: written(link), text: "", question: "", answer: "", controls });
    keep();
    draw();
    byId("lesson-editor").querySelector("li:last-child textarea").focus();
  });
  on("click", "#start-own", () => start(1));
  on("click", "#save-lesson", () => {
    const file = new Blob([JSON.stringify(lesson, null, 2), "\n"], { type: "application/json" });
    saveFile(file, `${lesson.title || "lesson"}.json`);
  });
  on("click", "#open-lesson", () =>
    chooseFile(".json", async (file) => {
      try {
        const opened = (await fetchLesson(OWN, file)).lesson;
        if (lesson.steps.length && !confirm("Replace the lesson that is in this browser?")) return;
        lesson = opened;
        keep();
        draw();
      } catch (error) {
        complain(`${file.name} was not opened. ${error.message}`);
      }
    }));
}
