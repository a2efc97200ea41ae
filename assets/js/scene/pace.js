// Chooses the canvas's resolution: lower while the picture moves and display frames come late.

const REST_MS = 250;
const FRAME_MS = 1000 / 60;
// Frames are late once this many of them have together overrun by a frame and a half.
const WINDOW = 6;
// Canvas pixels for each of the page's.
const ratios = () => [Math.max(2, devicePixelRatio), 1, 0.7];

export class Pace {
  #level = 0;
  #paints = 0;
  #paintedAt = 0;
  #intervals = [];
  #sharpen;

  /** `sharpen` repaints the picture at rest. */
  constructor(sharpen) {
    this.#sharpen = sharpen;
  }

  get pixelRatio() {
    return ratios()[this.#level];
  }

  /** To be called before each paint. */
  moved() {
    this.#paintedAt = performance.now();
    if (++this.#paints === 1) requestAnimationFrame((now) => this.#watch(now, now));
    // One or two paints are a step, which is never blurred.
    if (this.#paints < 3 || this.#level === ratios().length - 1) return;
    const overrun = this.#intervals.reduce((sum, interval) => sum + interval - FRAME_MS, 0);
    if (overrun < 1.5 * FRAME_MS) return;
    // A change of resolution is itself slow, so frames that are very late skip the middle one.
    const isVeryLate = overrun > 0.5 * FRAME_MS * this.#intervals.length;
    this.#level = isVeryLate ? ratios().length - 1 : this.#level + 1;
    this.#intervals = [];
  }

  #watch(now, before) {
    if (now > before) this.#intervals = [...this.#intervals, now - before].slice(-WINDOW);
    // A frame that was itself very late says nothing about the hand.
    const resting = before - this.#paintedAt > REST_MS;
    if (!resting) return requestAnimationFrame((next) => this.#watch(next, now));
    const blurred = this.#level > 0;
    [this.#level, this.#paints, this.#intervals] = [0, 0, []];
    if (blurred) this.#sharpen();
  }
}
