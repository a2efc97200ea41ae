// From a frame's marks to Plotly traces.

const ORDER = ["lines", "dots", "triangles"];
// On a wall, lines lie in front of shadows, and shadows in front of the grid.
const WALL = { grid: 1.003, dots: 0.998, lines: 0.99 };
const FLAT_LIGHT = { ambient: 1, diffuse: 0, specular: 0, fresnel: 0 };

export function decode(text, Type = Float32Array) {
  const raw = atob(text), bytes = new Uint8Array(raw.length);
  for (let i = 0; i < raw.length; i++) bytes[i] = raw.charCodeAt(i);
  return new Type(bytes.buffer);
}

/**
 * Each trace has a style, a function that gives its points, and a version that changes with them.
 * `walls` holds the side, ±1, of the far wall across each axis.
 */
export function tracesOf(scene, arrays, walls, look) {
  const marks = scene.marks.toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
  return [
    ...gridTraces(scene, walls, look),
    ...marks.map((m) => markTrace(m, arrays, walls, look)),
  ];
}

function markTrace(mark, arrays, walls, look) {
  const sources = (columns) =>
    columns.map((i, axis) => axis === mark.wall ? walls[axis] * WALL[mark.kind] : arrays[i]);
  const at = sources(mark.at), ends = sources(mark.ends ?? []);
  const points = () => {
    const length = decodedLength(arrays[mark.at[0]]);
    const column = (s) => typeof s === "string" ? decode(s) : new Float32Array(length).fill(s);
    const [x, y, z] = at.map((s, i) => mark.ends ? paired(column(s), column(ends[i])) : column(s));
    return { x, y, z };
  };
  return { style: styleOf(mark, look), points, version: [...at, ...ends] };
}

function decodedLength(text) {
  return Math.floor(text.length * 3 / 16);
}

/** A line trace breaks at NaN. */
function paired(starts, ends) {
  const line = new Float32Array(3 * starts.length - 1).fill(NaN);
  for (let i = 0; i < starts.length; i++) {
    line[3 * i] = starts[i];
    line[3 * i + 1] = ends[i];
  }
  return line;
}

function styleOf({ name, kind, colour, size, symbol = "circle", dash }, look) {
  const color = look.colour(colour), common = { uid: name, name, hoverinfo: "skip" };
  if (kind === "triangles") {
    return { ...common, type: "mesh3d", color, opacity: size * look.veil, lighting: FLAT_LIGHT };
  }
  if (kind === "lines") {
    const line = { color, width: 2 * size * look.scale, dash: dash ? "dash" : "solid" };
    return { ...common, type: "scatter3d", mode: "lines", line };
  }
  const shrink = { square: 0.85, diamond: 0.75 }[symbol] ?? 1;
  const marker = { color, symbol, size: 0.45 * size * shrink * look.scale, line: { width: 0 } };
  return { ...common, type: "scatter3d", mode: "markers", marker };
}

/** Lines at the ticks of the far walls, and a darker frame around each wall. */
function gridTraces({ axes, flat }, walls, look) {
  if (!axes[0]) return [];
  const version = [JSON.stringify(axes), ...walls];
  const trace = (name, size, stopsOn) => ({
    style: styleOf({ name, kind: "lines", colour: name, size }, look),
    version,
    points() {
      const ends = (flat ? [1] : [0, 1, 2]).flatMap((wall) =>
        [1, 2].flatMap((turn) => {
          const axis = (wall + turn) % 3, along = 3 - wall - axis;
          return stopsOn(axis).flatMap((stop) =>
            [-1, 1, NaN].map((end) => {
              const point = [];
              [point[wall], point[axis], point[along]] = [walls[wall] * WALL.grid, stop, end];
              return point;
            })
          );
        })
      );
      const [x, y, z] = [0, 1, 2].map((i) => Float32Array.from(ends, (point) => point[i]));
      return { x, y, z };
    },
  });
  return [
    trace("grid", 0.8, (axis) => [1, ...axes[axis].ticks.map(([stop]) => stop)]),
    trace("frame", 1, () => [-1, 1]),
  ];
}
