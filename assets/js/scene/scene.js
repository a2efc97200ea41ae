// The scene element: it draws the latest frame through the user's camera.
//
// Events: "camera" when that moves, "pick" with a row (0 for none), "fault" with a sentence.

import { Camera, lensOf } from "./camera.js";
import { listen } from "./gestures.js";
import { NoWebGL, Renderer } from "./gl.js";
import { labelsOf, readFonts, showLabels } from "./labels.js";
import { hoverLines, nearestRow, rowPoints } from "./picking.js";
import { PlainRenderer } from "./plain.js";
import { tracesOf } from "./traces.js";

const NO_WEBGL = "The picture needs WebGL, which this browser has switched off or lacks. " +
  "The numbers still work.";

const rgb = (hex) => `rgb(${hex.match(/\w\w/g).map((channel) => parseInt(channel, 16))})`;

export class Scene extends EventTarget {
  camera = new Camera(() => this.#cameraMoved());
  // Given a slider's key and its axis, returns what moves it by a distance in the cube.
  carrier = () => null;
  #element;
  #parts = {};
  #renderer;
  #content = null;
  #look;
  #size;
  #pointer = null;
  #building = null;
  // Whether something changed while the scene was being built.
  #outdated = false;
  #queued = false;
  #broken = false;

  /** `plotly` resolves when the library has loaded. */
  constructor(element, plotly) {
    super();
    this.#element = element;
    for (const name of ["plot", "labels", "hovertext"]) {
      this.#parts[name] = element.appendChild(document.createElement("div"));
      this.#parts[name].className = name;
    }
    for (const name of ["plot", "labels"]) this.#parts[name].setAttribute("aria-hidden", true);
    this.#renderer = new Renderer(this.#parts.plot, () => this.#draw());
    this.#building = plotly.then(() => this.#built());
    this.restyle();
    new ResizeObserver(() => this.restyle()).observe(element);
    listen(element, {
      turn: (...by) => this.#content?.scene.flat || this.camera.turn(...by),
      hover: (place) => this.#hover(place),
      click: (place, pointer) => this.#click(place, pointer),
      grab: (place) => this.#grab(place),
    });
  }

  /** Draws at once, so that the picture changes in the same display frame as the numbers. */
  show(scene, arrays) {
    const tilted = String(scene?.normal) !== String(this.#content?.scene.normal);
    if (tilted && this.camera.position === "edge") this.camera.position = "";
    this.#content = scene && { scene, arrays };
    this.#element.classList.toggle("empty", !scene);
    this.#element.classList.toggle("flat", Boolean(scene?.flat));
    this.#draw();
  }

  go(position, glide = true) {
    this.camera.go(position, this.#content?.scene.normal ?? [0, 1, 1], glide);
  }

  /** Takes size, colours and weights from the stylesheet again. */
  restyle() {
    const css = getComputedStyle(this.#element), colours = new Map();
    const read = (name) => css.getPropertyValue(`--${name}`).trim();
    this.#size = [this.#element.clientWidth, this.#element.clientHeight, parseFloat(css.fontSize)];
    readFonts(this.#parts.labels);
    this.#look = {
      scale: Math.round(10 * Number(read("weight")) * (this.#size[2] / 14) ** 0.8) / 10,
      veil: Number(read("veil")),
      colour: (name) => colours.get(name) ?? colours.set(name, rgb(read(name))).get(name),
    };
    this.#draw();
  }

  /** The drawn rows, in order. */
  rows() {
    const { scene, arrays } = this.#content ?? {};
    return scene ? [...rowPoints(scene, arrays)].map(({ row }) => row).sort((a, b) => a - b) : [];
  }

  get content() {
    return this.#content;
  }

  get lens() {
    return lensOf(this.camera.pose, this.#content.scene, ...this.#size);
  }

  /** Calls `use` with the picture, freshly painted at this many pixels for each of the page's. */
  async withImage(pixelRatio, use) {
    while (this.#building) await this.#building;
    if (!this.#content || this.#broken) throw new Error("There is no picture to save.");
    await this.#renderer.withImage(this.lens, pixelRatio, use);
  }

  #cameraMoved() {
    this.dispatchEvent(new Event("camera"));
    if (this.#queued) return;
    this.#queued = true;
    requestAnimationFrame(() => this.#queued && this.#draw());
  }

  #draw() {
    this.#queued = false;
    this.#outdated = this.#building !== null;
    if (!this.#content || this.#building || this.#broken || !this.#size[0]) return;
    const { scene, arrays } = this.#content, { lens } = this;
    const traces = tracesOf(scene, arrays, lens.walls, this.#look);
    if (!traces.length) return;
    if (this.#renderer.canMove(traces)) {
      try {
        this.#renderer.move(traces);
        this.#renderer.paint(lens);
      } catch (error) {
        this.#fail(error);
        return this.#draw();
      }
    } else {
      this.#building = this.#renderer.build(traces, lens)
        .catch((error) => this.#fail(error))
        .then(() => this.#built());
    }
    showLabels(this.#parts.labels, labelsOf(scene, lens));
    if (this.#pointer) this.#hover(this.#pointer);
  }

  #built() {
    this.#building = null;
    // The fast renderer has yet to paint what it built.
    if (this.#outdated || this.#renderer instanceof Renderer) this.#draw();
  }

  #fail(error) {
    if (this.#renderer instanceof Renderer && !(error instanceof NoWebGL) && globalThis.Plotly) {
      console.warn(`The scene is drawn the slow way. ${error.message}`);
      const plot = Object.assign(document.createElement("div"), { className: "plot plain" });
      plot.setAttribute("aria-hidden", true);
      Plotly.purge(this.#parts.plot);
      this.#parts.plot.replaceWith(plot);
      this.#renderer = new PlainRenderer(this.#parts.plot = plot);
      this.#outdated = true;
      return;
    }
    this.#broken = true;
    this.#element.classList.add("broken");
    const detail = error instanceof NoWebGL ? NO_WEBGL : `The picture failed: ${error.message}`;
    this.dispatchEvent(new CustomEvent("fault", { detail }));
  }

  #nearest(place, radius) {
    const { scene, arrays } = this.#content ?? {};
    return place && scene ? nearestRow(scene, arrays, this.lens, place, radius) : null;
  }

  #hover(place) {
    this.#pointer = place;
    const point = this.#nearest(place, 12), tip = this.#parts.hovertext;
    this.#element.classList.toggle("pointing", Boolean(point));
    tip.textContent = point ? hoverLines(point, this.#content.arrays).join("\n") : "";
    if (!point) return;
    const [x, y] = point.screen, before = x > this.#size[0] / 2;
    tip.style.translate = `calc(${x}px ${before ? "- 100% -" : "+"} 1em) calc(${y}px - 50%)`;
  }

  #click(place, pointer) {
    const point = this.#nearest(place, pointer === "mouse" ? 12 : 24);
    this.#hover(point?.screen ?? null);
    this.dispatchEvent(new CustomEvent("pick", { detail: point?.row ?? 0 }));
  }

  /** The point follows the axis that runs most nearly the way the drag sets off. */
  #grab([x, y]) {
    const handle = this.#content?.scene.handle;
    if (!handle) return null;
    const { lens } = this, [x0, y0] = lens.project(handle.at);
    if (Math.hypot(x - x0, y - y0) > 16) return null;
    const ways = [0, 1, 2].filter((axis) => handle.keys[axis]).map((axis) => {
      const [x1, y1] = lens.project(handle.at.with(axis, handle.at[axis] + 1));
      return { axis, run: [x1 - x0, y1 - y0], length: Math.hypot(x1 - x0, y1 - y0) };
    }).filter(({ length }) => length > 20);
    let way, carry;
    return (dx, dy) => {
      const along = ({ run, length }) => (dx * run[0] + dy * run[1]) / length;
      way ??= ways.toSorted((a, b) => Math.abs(along(b)) - Math.abs(along(a)))[0];
      if (way) (carry ??= this.carrier(handle.keys[way.axis], way.axis))(along(way) / way.length);
    };
  }
}
