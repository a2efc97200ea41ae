// A student's way through a room: questions, choice of finger, tapping, result.

import * as outbox from "./outbox.js";
import { element, setText } from "./page.js";
import { hasQuestions, readAnswers, showAnswers } from "./questions.js";
import { drawCorrection, drawResult } from "./result.js";
import { watchRoom } from "./room.js";
import { startRun } from "./run.js";
import * as store from "./store.js";

const NOT_OPEN = {
  closed: "The room is closed. You can start when your lecturer reopens it.",
  deleted: "This room has been deleted, so it takes no more runs.",
};

const newStudent = () => ({ id: store.randomId(), answers: hasQuestions ? null : {} });

/** Returns the function that redraws after the outbox changes. */
export function enterRoom({ room, url, duration, turns }) {
  const key = `student.${room}`;
  const seconds = Number(duration);
  // On a shared computer, whoever opens the page is someone new, and nobody is remembered.
  const isShared = turns !== undefined;
  let student = (!isShared && store.read(key)) || newStudent();
  let afterQuestions = "ready";

  const runs = () => outbox.runsOf(student.id);
  const runsThatCount = () => runs().filter((entry) => entry.status !== "refused");
  const remember = () => isShared || store.write(key, student);

  const checkRoom = watchRoom(url, "open", (state) => {
    if (state === "open" && element("start").disabled) outbox.hurry();
    element("start").disabled = state !== "open";
    setText("not-open", NOT_OPEN[state] ?? "");
  });

  /** Another tab may have the same student's newer answers, or have started before this one. */
  function recall() {
    const stored = !isShared && store.read(key);
    if (stored && (stored.id === student.id || !runs().length)) student = stored;
  }

  function show(screen) {
    for (const other of document.querySelectorAll("[data-screen]")) {
      other.hidden = other.id !== screen;
    }
    if (screen === "ready") checkRoom();
    setText("interrupted", "");
    redraw();
    scrollTo(0, 0);
    element(screen).querySelector("h1").focus({ preventScroll: true });
  }

  function redraw() {
    element("back").hidden = runs().length === 0;
    element("revising").hidden = runsThatCount().length === 0;
    drawResult(runs(), seconds);
    drawCorrection(element("questions").hidden && outbox.lastCorrectionOf(student.id), runs());
  }

  function begin() {
    if (runs().length) show("result");
    else if (student.answers) show("ready");
    else ask("ready");
  }

  function ask(then) {
    afterQuestions = then;
    recall();
    showAnswers(student.answers ?? {});
    show("questions");
  }

  function saveAnswers() {
    recall();
    const answers = readAnswers();
    if (JSON.stringify(answers) !== JSON.stringify(student.answers)) {
      // Later than all that went before, even if the phone's clock has been set back.
      const before = [student.answered ?? 0, ...runs().map((entry) => entry.finished)];
      student = { ...student, answers, answered: Math.max(Date.now(), Math.max(...before) + 1) };
      remember();
      if (runsThatCount().length) outbox.addCorrection(`${url}/answers`, message());
    }
    show(afterQuestions);
  }

  function message() {
    const { id, ...answers } = student;
    return { id: store.randomId(), student: id, ...answers };
  }

  function tap() {
    const { hand, finger } = Object.fromEntries(new FormData(element("ready")));
    if (store.read(key)?.answers) recall();
    remember();
    setText("using", `${hand} hand, ${finger} finger`);
    show("tapping");
    startRun({
      seconds,
      onTimes: (times) => outbox.addRun(`${url}/runs`, { ...message(), hand, finger, times }),
      onEnd: () => show("result"),
      onCancel: (reason) => {
        show("ready");
        setText("interrupted", reason);
      },
    });
  }

  function nextStudent() {
    const kept = runsThatCount().length ? " This does not take your runs from the class." : "";
    // By mistake, this would split one student's runs between two ids.
    if (!isShared && !confirm(`Start again as a different person?${kept}`)) return;
    outbox.forget(student.id);
    student = newStudent();
    remember();
    element("ready").reset();
    begin();
  }

  document.addEventListener("submit", (event) => event.preventDefault());
  element("questions").addEventListener("submit", saveAnswers);
  element("ready").addEventListener("submit", tap);
  for (const button of document.querySelectorAll("[data-edit]")) {
    button.addEventListener("click", () => ask(button.closest("[data-screen]").id));
  }
  element("back").addEventListener("click", () => show("result"));
  element("again").addEventListener("click", () => show("ready"));
  element("next").addEventListener("click", nextStudent);
  begin();
  return redraw;
}
