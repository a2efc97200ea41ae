// The frames along one slider, fetched ahead of the hand.

const MIN_AHEAD = 12;
const MAX_AHEAD = 120;
const AHEAD_BYTES = 1_500_000;
const AHEAD_SECONDS = 0.4;
const CACHE_BYTES = 8_000_000;
const MAX_BATCH = 64;
const MAX_REQUESTS = 3;
// In stops a second.
const BRISK = 30;

const holds = (outer, inner) => inner.every((end, i) => i % 2 ? outer[i] >= end : outer[i] <= end);

export class Track {
  #frames = new Map();
  #pending = new Set();
  #requests = 0;
  #bytes = 0;
  #value;
  #index = 0;
  #movedAt = 0;
  #direction = 1;
  // In stops a second.
  #speed = 0;
  // Of recent answers: seconds to arrive, and bytes and server seconds for each frame.
  #cost = { delay: 0.05, bytes: 20_000, seconds: 0.02 };
  #host;

  /** `host` gives `ask(values, axes)` and `axes()`, and hears `arrived()` and `failed(error)`. */
  constructor(context, stops, host) {
    this.context = context;
    this.stops = stops;
    this.#host = host;
  }

  /** The frame for a value, if it has come and would not pull the axes back in. */
  frame(value) {
    const entry = this.#frames.get(value), axes = this.#host.axes();
    if (!entry) return null;
    const fits = !entry.frame.axes.length || entry.from === String(axes) ||
      holds(entry.frame.axes, axes);
    return fits ? entry : null;
  }

  moveTo(value) {
    const now = performance.now(), index = nearestIndex(this.stops, value);
    if (this.#value !== undefined && index !== this.#index) {
      const seconds = Math.max(now - this.#movedAt, 8) / 1000;
      const speed = Math.abs(index - this.#index) / seconds;
      this.#speed = seconds > 0.3 ? 0 : (2 * this.#speed + speed) / 3;
      this.#direction = Math.sign(index - this.#index);
    }
    [this.#value, this.#index, this.#movedAt] = [value, index, now];
    this.fill();
  }

  /** Fetches what the hand may need next, and stops when that is at hand. */
  fill() {
    const { delay, bytes, seconds } = this.#cost;
    const affordable = Math.floor(
      Math.min(MAX_AHEAD, AHEAD_BYTES / bytes, AHEAD_SECONDS / seconds),
    );
    const needed = Math.max(this.#host.minAhead ?? MIN_AHEAD, this.#speed * (1.5 * delay + 0.08));
    this.#fetch(this.#direction, Math.min(needed, affordable / 2), MAX_REQUESTS);
    // A hand slows down before it turns back.
    if (this.#speed > BRISK) return;
    this.#fetch(-this.#direction, Math.min(MIN_AHEAD, affordable / 4) / 2, 2);
  }

  /** When a stop within `reach` is missing, fetches twice as far, so that batches are large. */
  #fetch(direction, reach, mostRequests) {
    if (this.#requests >= mostRequests) return;
    const missing = (distance) => {
      const ahead = Array.from(
        { length: Math.floor(distance) },
        (_, i) => this.stops[this.#index + direction * (i + 1)],
      );
      return [...new Set([this.#value, ...ahead])].filter((value) =>
        value !== undefined && !this.#pending.has(value) && !this.frame(value)
      );
    };
    if (!missing(reach).length) return;
    const values = missing(2 * reach).slice(0, MAX_BATCH);
    // By the time that the hand gets there, the axes will be those of the stop before.
    const before = this.stops[nearestIndex(this.stops, values[0]) - direction];
    const expected = values[0] === this.#value ? null : this.frame(before)?.frame.axes;
    this.#request(values, expected?.length ? expected : this.#host.axes());
  }

  async #request(values, axes) {
    const started = performance.now(), from = String(axes);
    values.forEach((value) => this.#pending.add(value));
    this.#requests++;
    try {
      const { frames, arrays, seconds, bytes: total } = await this.#host.ask(values, axes);
      const bytes = total / frames.length, delay = (performance.now() - started) / 1000;
      this.#cost = {
        delay: (this.#cost.delay + delay) / 2,
        bytes,
        seconds: seconds / frames.length,
      };
      frames.forEach((frame, i) => this.#keep(values[i], { frame, arrays, from, bytes }));
    } catch (error) {
      return this.#host.failed(error);
    } finally {
      values.forEach((value) => this.#pending.delete(value));
      this.#requests--;
    }
    this.#host.arrived();
  }

  #keep(value, entry) {
    this.#bytes += entry.bytes - (this.#frames.get(value)?.bytes ?? 0);
    this.#frames.delete(value);
    this.#frames.set(value, entry);
    for (const [oldest, { bytes }] of this.#frames) {
      if (this.#bytes <= CACHE_BYTES) break;
      if (oldest === this.#value) continue;
      this.#frames.delete(oldest);
      this.#bytes -= bytes;
    }
  }
}

export function nearestIndex(stops, value) {
  let best = 0;
  stops.forEach((stop, i) => Math.abs(stop - value) < Math.abs(stops[best] - value) && (best = i));
  return best;
}
