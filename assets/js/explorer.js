// The link that the user has chosen, and the scheduling that makes the screen follow it.
//
// Every change takes the next turn number, and a frame is shown only if its turn is later than the
// last one shown. So answers may come in any order.
//
// Events: "frame" and "screen" with what to show, "link" when the link has changed, and "trouble"
// with an error, or with null once all is well.

import { askFrames, Unreachable } from "./server.js";
import { Track } from "./track.js";

const SETTLE_MS = 150;
const RETRY_MS = 1000;
const MAX_HELD = 240;
// The server checks these, but the browser is their keeper.
const OWN_KEYS = ["camera", "lesson", "step"];

export class Explorer extends EventTarget {
  link = new URLSearchParams();
  // The numbers that the current lesson step quotes.
  facts = [];
  #turn = 0;
  #shownTurn = 0;
  #jumpTurn = 0;
  #shownAxes = [];
  #track = null;
  // Values that the slider has held since the last frame shown, oldest first.
  #held = [];
  #timer;
  #ticking = false;
  // Whether a whole link, camera and all, is still waiting for its screen.
  #loading = false;

  get settled() {
    return this.#shownTurn === this.#turn;
  }

  /** Opens a whole link. Resolves when its screen is shown, or has been overtaken. */
  load(query) {
    this.link = new URLSearchParams(query);
    this.#loading = true;
    return this.#jump();
  }

  /** `changes` maps keys to a value, a list or null. A key that ends in a dot is a family. */
  change(changes) {
    this.#holdAxes();
    this.#edit(changes);
    return this.#jump();
  }

  /** Sets a key that needs no new frame. */
  note(changes) {
    this.#edit(changes);
    this.#emit("link");
  }

  slide(key, value, stops, clears = {}) {
    this.#holdAxes();
    this.#edit({ ...clears, [key]: value });
    const track = this.#trackFor(key, stops);
    this.#held.push({ value, turn: ++this.#turn });
    this.#held.splice(0, this.#held.length - MAX_HELD);
    track.moveTo(value);
    this.#tickSoon();
    this.settle();
  }

  /** The user is about to move this slider. */
  prepare(key, value, stops, clears = {}) {
    if (this.settled) this.#trackFor(key, stops, clears).moveTo(value);
  }

  /** Once the hand rests, fetches the whole screen, as controls may depend on the value. */
  settle(delay = SETTLE_MS) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#fetchScreen(), delay);
  }

  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  #edit(changes, link = this.link) {
    for (const [key, value] of Object.entries(changes)) {
      const family = key.endsWith(".") ? [...link.keys()].filter((k) => k.startsWith(key)) : [];
      for (const gone of [key, ...family]) link.delete(gone);
      for (const part of [value ?? []].flat()) link.append(key, part);
    }
    return link;
  }

  /** The axes on screen, unless they belong to a model that is on its way out. */
  #axes() {
    if (this.#shownTurn >= this.#jumpTurn && this.#shownAxes.length) return this.#shownAxes;
    return this.link.get("axes")?.split(",").map(Number) ?? [];
  }

  #holdAxes(link = this.link) {
    const axes = this.#axes();
    if (axes.length) link.set("axes", axes.join(","));
    return link;
  }

  #jump() {
    this.#jumpTurn = ++this.#turn;
    this.#track = null;
    this.#held = [];
    return this.#fetchScreen();
  }

  async #fetchScreen() {
    clearTimeout(this.#timer);
    const turn = this.#turn;
    this.#emit("waiting");
    let answer;
    try {
      answer = await askFrames({ link: String(this.link), facts: this.facts });
    } catch (error) {
      return turn === this.#turn && this.#failed(error);
    }
    if (turn >= this.#shownTurn) this.#show(answer.frames[0], answer.arrays, turn);
    if (turn !== this.#turn) return;
    const whole = this.#loading;
    this.#loading = false;
    const own = whole ? [] : OWN_KEYS.map((key) => [key, this.link.get(key)]);
    this.link = new URLSearchParams(answer.link);
    for (const [key, value] of own) {
      value === null ? this.link.delete(key) : this.link.set(key, value);
    }
    if (this.link.has("axes")) this.#holdAxes();
    this.#emit("screen", { controls: answer.controls, whole });
    this.#emit("link");
    this.#emit("trouble", null);
  }

  #failed(error) {
    this.#track = null;
    this.#emit("trouble", error);
    if (error instanceof Unreachable) this.settle(RETRY_MS);
  }

  #trackFor(key, stops, clears = {}) {
    const ignored = Object.fromEntries([key, "axes", ...OWN_KEYS].map((name) => [name, null]));
    const rest = this.#edit({ ...clears, ...ignored }, new URLSearchParams(this.link));
    rest.sort();
    const context = `${key} ${rest} ${this.facts}`;
    if (this.#track?.context !== context) {
      const base = this.#edit(clears, new URLSearchParams(this.link));
      const track = this.#track = new Track(context, stops, {
        axes: () => this.#axes(),
        ask: (values) =>
          askFrames({ link: String(this.#holdAxes(base)), vary: key, values, facts: this.facts }),
        arrived: () => track === this.#track && (track.fill(), this.#tickSoon()),
        failed: (error) => track === this.#track && this.#failed(error),
      });
      this.#held = [];
    }
    this.#track.stops = stops;
    return this.#track;
  }

  /** Draws at once, but no more than once in a display frame. */
  #tickSoon() {
    if (this.#ticking || !this.#tick()) return;
    this.#ticking = true;
    requestAnimationFrame(() => {
      this.#ticking = false;
      this.#tickSoon();
    });
  }

  /** Shows the latest value that the slider really held and whose frame has come. */
  #tick() {
    const track = this.#track;
    const ready = this.#held.findLast(({ value, turn }) =>
      turn > this.#shownTurn && track?.frame(value)
    );
    if (!ready) return false;
    const { frame, arrays } = track.frame(ready.value);
    this.#show(frame, arrays, ready.turn);
    this.#holdAxes();
    track.fill();
    return true;
  }

  #show(frame, arrays, turn) {
    this.#shownTurn = turn;
    this.#shownAxes = frame.axes;
    this.#held = this.#held.filter((entry) => entry.turn > turn);
    this.#emit("frame", { frame, arrays });
  }
}
