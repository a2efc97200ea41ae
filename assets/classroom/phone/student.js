// A student's way through a room: questions, choice of finger, tapping, result.

import * as outbox from "./outbox.js";
import { drawResult } from "./result.js";
import { startRun } from "./run.js";
import * as store from "./store.js";

const element = (id) => document.getElementById(id);

/** Returns the function that redraws after the outbox changes. */
export function enterRoom({ room, url, duration, turns }) {
  const key = `student.${room}`;
  const seconds = Number(duration);
  const questions = [...document.querySelectorAll("[data-question]")];
  // On a shared computer, whoever opens the page is someone new.
  let student = (turns === undefined && store.read(key)) || newStudent();

  function newStudent() {
    return { id: store.randomId(), answers: questions.length ? null : {} };
  }

  function show(screen) {
    for (const other of document.querySelectorAll("[data-screen]")) {
      other.hidden = other.id !== screen;
    }
    redraw();
    scrollTo(0, 0);
    element(screen).querySelector("h1").focus({ preventScroll: true });
  }

  function redraw() {
    const runs = outbox.runsOf(student.id);
    element("back").hidden = runs.length === 0;
    drawResult(runs, seconds);
  }

  function begin() {
    if (outbox.runsOf(student.id).length) show("result");
    else show(student.answers ? "ready" : "questions");
  }

  function editAnswers() {
    for (const question of questions) {
      const answer = student.answers[question.dataset.question] ?? "";
      for (const input of question.querySelectorAll("input")) {
        if (input.type === "radio") input.checked = input.value === answer;
        else input.value = answer;
      }
    }
    show("questions");
  }

  function saveAnswers() {
    student.answers = Object.fromEntries(questions.map((question) => [
      question.dataset.question,
      question.querySelector(":checked, [type=number]")?.value ?? "",
    ]));
    store.write(key, student);
    show("ready");
  }

  function tap() {
    const { hand, finger } = Object.fromEntries(new FormData(element("ready")));
    const run = { id: store.randomId(), student: student.id, answers: student.answers };
    store.write(key, student);
    element("using").textContent = `${hand} hand, ${finger} finger`;
    element("interrupted").textContent = "";
    show("tapping");
    startRun({
      seconds,
      onTimes: (times) => outbox.add(url, { ...run, hand, finger, times }),
      onEnd: () => show("result"),
      onCancel: (reason) => {
        show("ready");
        element("interrupted").textContent = reason;
      },
    });
  }

  function nextStudent() {
    const question = "Start again as a different person? Your runs still count for the class.";
    // By mistake, this would split one student's runs between two ids.
    if (turns === undefined && !confirm(question)) return;
    outbox.forget(student.id);
    student = newStudent();
    store.write(key, student);
    for (const form of document.forms) form.reset();
    begin();
  }

  document.addEventListener("submit", (event) => event.preventDefault());
  element("questions").addEventListener("submit", saveAnswers);
  element("ready").addEventListener("submit", tap);
  element("edit")?.addEventListener("click", editAnswers);
  element("back").addEventListener("click", () => show("result"));
  element("again").addEventListener("click", () => show("ready"));
  element("next").addEventListener("click", nextStudent);
  begin();
  return redraw;
}
