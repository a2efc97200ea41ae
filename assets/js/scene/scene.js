// The scene element: it draws the latest frame through the user's camera.
//
// Events: "camera" when that moves, and "pick" with a row (0 for none).
// The element's data-painter says what draws the marks: "preview" is SVG while Plotly gets ready,
// then comes "webgl", "react", or "svg" where Plotly cannot draw.

import { Camera, lensOf } from "./camera.js";
import { listen } from "./gestures.js";
import { watchSight } from "./sight.js";
import { NoWebGL, Renderer } from "./gl.js";
import { labelsOf, readFonts, showLabels } from "./labels.js";
import { lookOf, marksOf } from "./marks.js";
import { Pace } from "./pace.js";
import { hoverLines, nearestRow, rowPoints } from "./picking.js";
import { PlainRenderer } from "./plain.js";
import { marksSvg, sceneSvg, wallsSvg } from "./svg.js";

// How long a scene is out of sight before it gives up its WebGL context.
const UNSEEN_MS = 1000;

export class Scene extends EventTarget {
  camera = new Camera(() => this.#cameraMoved());
  // Given a slider's key and its axis, returns what moves it by a distance in the cube.
  carrier = () => null;
  #element;
  #parts = {};
  // It is null until Plotly has loaded, and if Plotly cannot draw.
  #renderer = null;
  #pace = new Pace(() => this.#sharpen());
  #content = null;
  #look;
  #size;
  #pointer = null;
  #walls = "";
  #loading = true;
  #building = false;
  // Whether something changed while the scene was being built.
  #outdated = false;
  // Whether the renderer has built a picture, which it still holds.
  #rendered = false;
  #queued = false;
  // A page may hold many framed scenes, so each waits to be seen.
  #inSight = self === top;
  #unseenTimer;

  /** `plotly` resolves when the library has loaded, or has failed to. */
  constructor(element, plotly) {
    super();
    this.#element = element;
    for (const name of ["walls", "plot", "marks", "labels", "hovertext"]) {
      const part = this.#parts[name] = ["walls", "marks"].includes(name)
        ? document.createElementNS("http://www.w3.org/2000/svg", "svg")
        : document.createElement("div");
      element.appendChild(part).classList.add(name);
      if (name !== "hovertext") part.setAttribute("aria-hidden", true);
    }
    plotly.then(() => {
      this.#loading = false;
      if (globalThis.Plotly) this.#renderer = new Renderer(this.#parts.plot, () => this.#lost());
      this.#draw();
    });
    this.restyle();
    new ResizeObserver(() => this.restyle()).observe(element);
    if (!this.#inSight) {
      watchSight(element, (seen) => this.#sighted(seen));
    }
    listen(element, {
      turn: (...by) => this.#content?.scene.flat || this.camera.turn(...by),
      hover: (place) => this.#hover(place),
      click: (place, pointer) => this.#click(place, pointer),
      grab: (place) => this.#grab(place),
    });
  }

  /**
   * Draws at once, so that the picture changes in the same display frame as the numbers.
   * A `passing` frame is one of a drag.
   */
  show(scene, arrays, passing = false) {
    const tilted = String(scene?.normal) !== String(this.#content?.scene.normal);
    if (tilted && this.camera.position === "edge") this.camera.position = "";
    this.#content = scene && { scene, arrays, passing };
    this.#element.classList.toggle("empty", !scene);
    this.#element.classList.toggle("flat", Boolean(scene?.flat));
    this.#draw();
  }

  go(position, glide = true) {
    this.camera.go(position, this.#content?.scene.normal ?? [0, 0, 1], glide);
  }

  /** Takes size, colours and weights from the stylesheet again. */
  restyle() {
    this.#look = lookOf(this.#element);
    this.#size = [this.#element.clientWidth, this.#element.clientHeight, this.#look.em];
    readFonts(this.#parts.labels);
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

  /** The picture as the text of an SVG file, or null if there is none. It needs no Plotly. */
  svg(width = this.#size[0], height = this.#size[1]) {
    if (!this.#content) return null;
    const lens = lensOf(this.camera.pose, this.#content.scene, width, height, this.#look.em);
    return sceneSvg(this.#content, lens, this.#look);
  }

  #cameraMoved() {
    this.dispatchEvent(new Event("camera"));
    if (this.#queued) return;
    this.#queued = true;
    requestAnimationFrame(() => this.#queued && this.#draw());
  }

  #draw() {
    this.#queued = false;
    this.#outdated = this.#building;
    if (!this.#content || !this.#size[0] || (this.#building && this.#rendered)) return;
    const { scene, arrays } = this.#content, { lens } = this;
    const marks = marksOf(scene, arrays, lens.walls, this.#look);
    const rendering = this.#renderer !== null && marks.length > 0;
    if (rendering && !this.#building && (this.#inSight || this.#rendered)) {
      this.#render(marks, lens);
    }
    if (rendering && this.#rendered) this.#showPainter(this.#renderer.name);
    else {
      this.#parts.marks.innerHTML = marksSvg(marks, lens);
      this.#showPainter(this.#loading || rendering ? "preview" : "svg");
    }
    const walls = wallsSvg(scene, lens, this.#look);
    if (walls !== this.#walls) this.#parts.walls.innerHTML = this.#walls = walls;
    showLabels(this.#parts.labels, labelsOf(scene, lens));
    if (this.#pointer) this.#hover(this.#pointer);
  }

  #showPainter(name) {
    if (this.#element.dataset.painter === name) return;
    this.#element.dataset.painter = name;
    if (name === this.#renderer?.name) this.#parts.marks.replaceChildren();
  }

  #render(marks, lens) {
    if (!this.#renderer.canMove(marks, this.#content.passing)) return this.#build(marks, lens);
    try {
      this.#renderer.move(marks);
      this.#pace.moved();
      this.#renderer.paint(lens, this.#pace.pixelRatio);
    } catch (error) {
      this.#fallBack(error);
      if (this.#renderer) this.#build(marks, lens);
    }
  }

  async #build(marks, lens) {
    this.#building = true;
    try {
      await this.#renderer.build(marks, lens);
      this.#rendered = true;
    } catch (error) {
      this.#fallBack(error);
    }
    this.#building = false;
    // Only Plotly.react paints as it builds.
    const painted = this.#rendered && this.#renderer instanceof PlainRenderer;
    if (painted && !this.#outdated) this.#showPainter(this.#renderer.name);
    else this.#draw();
  }

  #sharpen() {
    const still = this.#content && this.#rendered && !this.#building;
    if (still) this.#renderer.paint?.(this.lens, this.#pace.pixelRatio);
  }

  /** From WebGL to Plotly.react, and from that, or for want of WebGL, to SVG. */
  #fallBack(error) {
    const retry = this.#renderer instanceof Renderer && !(error instanceof NoWebGL);
    if (!(error instanceof NoWebGL)) console.warn(`The scene is drawn a slower way. ${error}`);
    const plot = Object.assign(document.createElement("div"), { className: "plot plain" });
    plot.setAttribute("aria-hidden", true);
    Plotly.purge(this.#parts.plot);
    this.#parts.plot.replaceWith(plot);
    this.#parts.plot = plot;
    this.#renderer = retry ? new PlainRenderer(plot) : null;
    this.#rendered = false;
  }

  #lost() {
    this.#rendered = false;
    this.#draw();
  }

  #sighted(inSight) {
    this.#inSight = inSight;
    clearTimeout(this.#unseenTimer);
    if (inSight) return this.#rendered || this.#draw();
    this.#unseenTimer = setTimeout(() => {
      if (this.#building) return this.#sighted(false);
      if (!(this.#renderer instanceof Renderer)) return;
      this.#renderer.release();
      this.#lost();
    }, UNSEEN_MS);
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
