// Draws with Plotly.react alone, for a Plotly whose private parts are not as gl.js expects.
//
// Plotly's public camera cannot match the labels' lens, so the marks are projected first and drawn
// as a flat figure whose units are pixels.

import { flatten } from "./flatten.js";

const CONFIG = { staticPlot: true };
const DOT_SCALE = 0.9;

export class PlainRenderer {
  name = "react";
  #holder;

  constructor(holder) {
    this.#holder = holder;
  }

  canMove() {
    return false;
  }

  /** Resolves once the figure has been painted, so that a drag does not starve the page. */
  async build(marks, lens) {
    const hidden = (range) => ({ visible: false, fixedrange: true, range });
    const layout = {
      width: lens.width,
      height: lens.height,
      margin: { l: 0, r: 0, t: 0, b: 0 },
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      showlegend: false,
      xaxis: hidden([0, lens.width]),
      yaxis: hidden([lens.height, 0]),
    };
    const traces = flatten(marks, lens).flatMap(byShade).map(flatTrace);
    await Plotly.react(this.#holder, traces, layout, CONFIG);
    await new Promise(requestAnimationFrame);
  }
}

/** A trace has only one fill. */
function byShade({ style, shapes, fills }) {
  if (!fills) return [{ style, shapes }];
  return [...new Set(fills)].map((colour) => ({
    style: { ...style, colour },
    shapes: shapes.filter((_, i) => fills[i] === colour),
  }));
}

function flatTrace({ style: { name, kind, colour: color, size, symbol, opacity }, shapes }, i) {
  const line = { width: symbol?.endsWith("-open") ? 1.5 : 0 };
  const look = {
    dots: { mode: "markers", marker: { color, symbol, size: DOT_SCALE * size, line } },
    lines: { mode: "lines", line: { color, width: size } },
    triangles: { mode: "none", fill: "toself", fillcolor: color, opacity },
  };
  const points = shapes.flatMap((shape) => kind === "dots" ? shape : [...shape, [NaN, NaN]]);
  const [x, y] = [0, 1].map((axis) => points.map((point) => point[axis]));
  return { type: "scatter", uid: `${name}-${i}`, ...look[kind], x, y };
}
