// The dialog's content. The server renders each page; this sends its forms and swaps pages in.

import { ask, Refusal, roomsUrl } from "./server.js";

export function mountPanel(panel, onAnswer) {
  let latest = 0;
  let sending = false;

  const shownRoom = () => panel.querySelector("[data-room]")?.dataset.room;

  async function load(url) {
    const turn = ++latest;
    const answer = await ask(url);
    if (turn === latest) swap(answer.html);
  }

  /** Shows the room if this browser owns it, and otherwise the list of rooms. */
  async function enter(room) {
    panel.replaceChildren();
    await load(roomsUrl(room ? `/${room}` : ""))
      .catch((error) => error instanceof Refusal ? load(roomsUrl()) : Promise.reject(error))
      .catch((error) => complain(error, panel));
  }

  /** Brings in new runs and leaves half-filled forms alone. */
  async function update(room) {
    if (room !== shownRoom()) return;
    const turn = latest;
    const answer = await ask(roomsUrl(`/${room}`)).catch(() => null);
    // Rows must not move under a pointer that is about to leave one out.
    if (!answer || turn !== latest || panel.querySelector("tbody:hover")) return;
    const fresh = new DOMParser().parseFromString(answer.html, "text/html");
    keepingFocus(() => {
      for (const part of panel.querySelectorAll("[data-live]")) {
        part.replaceWith(fresh.querySelector(`[data-live="${part.dataset.live}"]`));
      }
    });
  }

  async function submit(event) {
    event.preventDefault();
    if (sending) return;
    sending = true;
    const { target: form, submitter } = event;
    const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
    try {
      const answer = await ask(url, new FormData(form, submitter));
      latest++;
      if (answer.html) swap(answer.html);
      onAnswer(answer);
    } catch (error) {
      complain(error, form);
    } finally {
      sending = false;
    }
  }

  function swap(html) {
    const unfolded = [...panel.querySelectorAll("details[open]")].map((details) => details.id);
    const scrolled = panel.querySelector(".runs")?.scrollTop ?? 0;
    keepingFocus(() => {
      panel.innerHTML = html;
      for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
      panel.querySelector(".runs")?.scrollTo(0, scrolled);
    });
  }

  function keepingFocus(change) {
    const focused = document.activeElement;
    const nearby = focused?.closest("form")?.querySelector("[id]")?.id;
    const wasInside = panel.contains(focused);
    change();
    if (!wasInside || focused.isConnected) return;
    const successor = document.getElementById(focused.id || nearby);
    (successor ?? panel.querySelector("button, input"))?.focus({ preventScroll: true });
  }

  function complain(error, place) {
    panel.querySelector(".room-problem")?.remove();
    const problem = document.createElement("p");
    problem.className = "room-problem";
    problem.setAttribute("role", "alert");
    problem.textContent = error.message;
    place.append(problem);
    problem.scrollIntoView({ block: "nearest" });
  }

  function addQuestion(button) {
    const [next, ...spare] = panel.querySelectorAll(".question[hidden]");
    next.hidden = false;
    next.querySelector("input").focus();
    button.hidden = spare.length === 0;
  }

  panel.addEventListener("submit", submit);
  panel.addEventListener("click", ({ target }) => {
    if (target.dataset.page) load(target.dataset.page).catch((error) => complain(error, panel));
    if ("addQuestion" in target.dataset) addQuestion(target);
  });
  return { enter, update };
}
