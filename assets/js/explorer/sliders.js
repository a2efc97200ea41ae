// Sliders: by hand, by key, by button and by themselves.

import { byId, on } from "./dom.js";
import { nearestIndex } from "./track.js";
import { boxOf, read, show } from "./typed.js";

const known = new Map();

function stopsOf({ min, max, step, dataset }) {
  const shape = dataset.stops ?? `${min} ${max} ${step}`;
  if (!known.has(shape)) {
    if (known.size > 40) known.clear();
    const first = Math.round(min / step), length = Math.round((max - min) / step) + 1;
    const even = () => Array.from({ length }, (_, i) => +((first + i) * step).toPrecision(15));
    known.set(shape, dataset.stops?.split(",").map(Number) ?? even());
  }
  return known.get(shape);
}

const stopOf = (slider) => stopsOf(slider)[Math.round((slider.value - slider.min) / slider.step)];

/** The box may hold a value between stops, or one that was refused. */
function valueOf(slider) {
  return read(boxOf(slider)).value ?? stopOf(slider);
}

export function mountSliders(explorer) {
  let pressed = null;
  let playing = null;

  function slide(slider, value) {
    if (explorer.loading) return;
    show(boxOf(slider), value);
    slider.setAttribute("aria-valuetext", boxOf(slider).value);
    explorer.slide(slider.name, value, stopsOf(slider));
  }

  function place(slider, value) {
    slider.value = slider.dataset.stops ? nearestIndex(stopsOf(slider), value) : value;
    slide(slider, value);
  }

  function prepare(slider) {
    if (pressed || playing) return;
    explorer.prepare(slider.name, valueOf(slider), stopsOf(slider));
  }

  function stop() {
    clearInterval(playing?.timer);
    playing?.button.removeAttribute("aria-pressed");
    playing = null;
  }

  function play(button) {
    const slider = byId(button.dataset.play), stops = stopsOf(slider);
    const wasPlaying = playing?.button === button;
    stop();
    if (wasPlaying || explorer.loading) return;
    if (slider.dataset.stops === undefined && matchMedia("(prefers-reduced-motion)").matches) {
      return place(slider, stops.at(-1));
    }
    let index = nearestIndex(stops, valueOf(slider));
    if (index === stops.length - 1) index = -1;
    const step = () => {
      if (slider.isConnected) place(slider, stops[++index]);
      if (!slider.isConnected || index === stops.length - 1) stop();
    };
    button.setAttribute("aria-pressed", "true");
    playing = { button, timer: setInterval(step, 1000 / button.dataset.rate) };
  }

  on("input", "main [type=range]", (slider) => {
    stop();
    slide(slider, stopOf(slider));
  });
  on("focusin", "main [type=range]", prepare);
  on("pointerover", "main [type=range]", prepare);
  on("pointerdown", "main [type=range]", (slider) => pressed = slider);
  for (const type of ["pointerup", "pointercancel"]) {
    document.addEventListener(type, () => {
      if (pressed) explorer.settle();
      pressed = null;
    });
  }
  on("click", "[data-play]", play);
  explorer.addEventListener("jump", stop);
  on("click", "[data-add]", ({ dataset }) => {
    stop();
    const slider = byId(dataset.to), { low, high } = boxOf(slider).dataset;
    const value = valueOf(slider) + Number(dataset.add);
    place(slider, value <= high ? value : Number("roams" in slider.dataset ? low : high));
  });

  return {
    isHeld: (control) => control === pressed || control === playing?.button,
    /** Returns what moves a slider by some amount from where it is now. */
    carry(key) {
      const slider = byId(key), start = valueOf(slider), stops = stopsOf(slider);
      return (amount) => place(slider, stops[nearestIndex(stops, start + amount)]);
    },
  };
}
