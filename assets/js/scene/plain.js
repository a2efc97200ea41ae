// Draws with Plotly.react alone, for a Plotly whose private parts are not as gl.js expects.
//
// Plotly's public camera cannot match the labels' lens, so the marks are projected here and drawn
// as a flat figure whose units are pixels.

const CONFIG = { staticPlot: true };
// From the sizes of Plotly's 3D marks to those of its flat ones.
const DOT_SCALE = 2;
const LINE_SCALE = 0.5;

export class PlainRenderer {
  #holder;

  constructor(holder) {
    this.#holder = holder;
  }

  canMove() {
    return false;
  }

  /** Resolves once the figure has been painted, so that a drag does not starve the page. */
  async build(traces, lens) {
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
    await Plotly.react(this.#holder, traces.map((trace) => flat(trace, lens)), layout, CONFIG);
    await new Promise(requestAnimationFrame);
  }

  async withImage(lens, scale, use) {
    const image = new Image();
    image.src = await Plotly.toImage(this.#holder, {
      width: lens.width,
      height: lens.height,
      scale,
    });
    await image.decode();
    use(image);
  }
}

function flat({ style, points }, lens) {
  const { x, y, z } = points(), { uid, mode, marker, line, color, opacity } = style;
  let places = Array.from(x, (_, i) => [x[i], y[i], z[i]]), look;
  if (mode === "markers") {
    look = { mode, marker: { ...marker, size: DOT_SCALE * marker.size, line: { width: 0 } } };
    if (marker.symbol.endsWith("-open")) look.marker.line.width = 1.5;
  } else if (mode === "lines") {
    look = { mode, line: { ...line, width: LINE_SCALE * line.width } };
  } else {
    const triangles = Array.from(
      { length: x.length / 3 },
      (_, i) => places.slice(3 * i, 3 * i + 3),
    );
    places = triangles.flatMap((corners) => [...cut(cut(corners, 1), -1), [NaN, NaN, NaN]]);
    look = { mode: "none", fill: "toself", fillcolor: color, opacity };
  }
  const projected = places.map(lens.project);
  return {
    type: "scatter",
    uid,
    ...look,
    x: projected.map(([x]) => x),
    y: projected.map(([, y]) => y),
  };
}

/** The part of a polygon that is under the cube's top, or for a `side` of −1 over its bottom. */
function cut(corners, side) {
  return corners.flatMap((from, i) => {
    const to = corners[(i + 1) % corners.length], share = (side - from[2]) / (to[2] - from[2]);
    const crossing = share > 0 && share < 1
      ? [from.map((v, axis) => v + share * (to[axis] - v))]
      : [];
    return side * from[2] <= 1 ? [from, ...crossing] : crossing;
  });
}
