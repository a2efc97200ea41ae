// Which row is under the pointer, and what to say about it.

import { decode } from "./traces.js";

const FORMAT = new Intl.NumberFormat("en", { maximumSignificantDigits: 4, useGrouping: false });

/** Every point that stands for a row. */
export function* rowPoints(scene, arrays) {
  for (const mark of scene.marks.filter((mark) => "rows" in mark)) {
    const [x, y, z] = mark.at.map((i) => decode(arrays[i])), rows = decode(arrays[mark.rows]);
    for (let i = 0; i < rows.length; i++) yield { row: rows[i], at: [x[i], y[i], z[i]], mark, i };
  }
}

export function nearestRow(scene, arrays, lens, [x, y], radius) {
  let best = null;
  for (const point of rowPoints(scene, arrays)) {
    const screen = lens.project(point.at), distance = Math.hypot(screen[0] - x, screen[1] - y);
    if (distance < (best?.distance ?? radius)) best = { ...point, screen, distance };
  }
  return best;
}

export function hoverLines({ row, mark, i }, arrays) {
  const values = mark.hover?.map(([caption, array]) =>
    `${caption} = ${printed(decode(arrays[array], mark.wide ? Float64Array : Float32Array)[i])}`
  );
  return [`Row ${row}`, ...values ?? ["left out"]];
}

function printed(value) {
  if (!Number.isFinite(value)) return "undefined";
  const plain = value === 0 || (Math.abs(value) >= 1e-4 && Math.abs(value) < 1e7);
  const text = Math.abs(value) >= 1e4 ? value.toFixed(0) : FORMAT.format(value + 0);
  return (plain ? text : value.toExponential(3)).replaceAll("-", "−");
}
