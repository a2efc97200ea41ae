// Tick labels, axis titles and names, as real text over the canvas.

const ruler = document.createElement("canvas").getContext("2d");
const fonts = {};
const widths = new Map();

/** Takes each kind of label's font from the stylesheet. */
export function readFonts(holder) {
  widths.clear();
  for (const kind of ["tick", "title", "name"]) {
    const probe = holder.appendChild(document.createElement("span"));
    probe.className = kind;
    const css = getComputedStyle(probe);
    fonts[kind] = `${css.fontStyle} ${css.fontWeight} ${css.fontSize} ${css.fontFamily}`;
    probe.remove();
  }
}

/** Each label is centred on x, y. */
export function labelsOf(scene, lens) {
  const onAxes = scene.axes.flatMap((axis, i) => axis ? axisLabels(axis, i, scene.flat, lens) : []);
  const placed = [];
  const isFree = (label) => !placed.some((other) => overlap(label, other, lens.em));
  for (const title of onAxes.filter(({ kind }) => kind === "title")) {
    const spots = [0, 1.4, -1.4].map((by) => inside({ ...title, y: title.y + by * lens.em }, lens));
    placed.push(spots.find(isFree) ?? spots[0]);
  }
  for (const tick of onAxes) if (tick.kind === "tick" && isFree(tick)) placed.push(tick);
  for (const name of scene.labels) {
    const spots = spotsFor(name, lens), spot = spots.find(isFree) ?? spots[0];
    if (spot) placed.push(spot);
  }
  return placed;
}

export function showLabels(holder, labels) {
  while (holder.children.length > labels.length) holder.lastChild.remove();
  labels.forEach(({ text, x, y, kind, colour }, i) => {
    const span = holder.children[i] ?? holder.appendChild(document.createElement("span"));
    if (span.textContent !== text) span.textContent = text;
    if (span.className !== kind) span.className = kind;
    span.style.color = colour ? `var(--${colour}-text, var(--${colour}))` : "";
    span.style.translate = `${Math.round(x)}px ${Math.round(y)}px`;
  });
}

function halfSize({ text, kind }, em) {
  const key = `${kind} ${text}`;
  if (!widths.has(key)) {
    if (widths.size > 500) widths.clear();
    ruler.font = fonts[kind];
    widths.set(key, ruler.measureText(text).width);
  }
  return [widths.get(key) / 2 + 0.12 * em, 0.6 * em];
}

function overlap(a, b, em) {
  const [[aw, ah], [bw, bh]] = [halfSize(a, em), halfSize(b, em)];
  return Math.abs(a.x - b.x) < aw + bw + 0.2 * em && Math.abs(a.y - b.y) < 0.9 * (ah + bh);
}

function inside(label, { width, height, em }) {
  const [halfWidth, halfHeight] = halfSize(label, em);
  const within = (value, margin, most) => Math.max(margin, Math.min(value, most - margin));
  return { ...label, x: within(label.x, halfWidth, width), y: within(label.y, halfHeight, height) };
}

/** Around each of the places offered, those furthest from the cloud in the middle first. */
function spotsFor({ text, places, colour, wall }, lens) {
  if (wall !== null && Math.abs(lens.toEye[wall]) < 0.2) return [];
  const name = { text, colour, kind: "name" }, [halfWidth] = halfSize(name, lens.em);
  const [middleX, middleY] = lens.project([0, 0, 0]);
  const away = ({ x, y }) => Math.hypot(x - middleX, 0.7 * (y - middleY));
  return places.flatMap((at) => {
    const [x, y] = lens.project(wall === null ? at : at.with(wall, lens.walls[wall]));
    // It leans towards the middle, so that it stays inside the box.
    const lean = Math.max(-1, Math.min(1, (middleX - x) / (6 * lens.em)));
    return [-1, 1].map((side) =>
      inside({ ...name, x: x + lean * halfWidth, y: y + 0.9 * side * lens.em }, lens)
    );
  }).sort((a, b) => away(b) - away(a));
}

/** Every second or third tick, if need be, counted from zero where there is one. */
function thinned(ticks, em) {
  const zero = Math.max(0, ticks.findIndex(({ text }) => text === "0"));
  for (let stride = 1;; stride++) {
    const kept = ticks.filter((_, i) => (i - zero) % stride === 0);
    if (!kept.some((tick, i) => i && overlap(tick, kept[i - 1], em))) return kept;
  }
}

/** Of the four edges along an axis, the one on the outline at the bottom or at the left. */
function labelledEdge(axis, flat, lens) {
  const [one, other] = [(axis + 1) % 3, (axis + 2) % 3];
  const edges = [[1, -1], [-1, 1]].map(([a, b]) => {
    const middle = [0, 0, 0];
    [middle[one], middle[other]] = [a * lens.walls[one], b * lens.walls[other]];
    return middle;
  });
  if (flat) return axis === 0 ? [0, 0, -1] : [-1, 0, 0];
  const score = (middle) => {
    const [x, y] = lens.project(middle);
    return axis === 2 ? -x : y - 0.01 * x;
  };
  return score(edges[0]) >= score(edges[1]) ? edges[0] : edges[1];
}

function axisLabels({ title, ticks }, axis, flat, lens) {
  const { em } = lens, middle = labelledEdge(axis, flat, lens);
  const at = (stop) => lens.project(middle.with(axis, stop));
  const [[x0, y0], [x1, y1], [xm, ym]] = [at(-1), at(1), at(0)];
  const length = Math.hypot(x1 - x0, y1 - y0);
  if (length < 3.5 * em) return [];

  const [xc, yc] = lens.project([0, 0, 0]);
  const side = Math.sign((y0 - y1) * (xm - xc) + (x1 - x0) * (ym - yc)) || 1;
  const [outX, outY] = [side * (y0 - y1) / length, side * (x1 - x0) / length];
  const reach = (text, kind) => {
    const [halfWidth, halfHeight] = halfSize({ text, kind }, em);
    return Math.abs(outX) * halfWidth + Math.abs(outY) * halfHeight;
  };
  const outside = (text, [x, y], gap, kind) => {
    const distance = gap + reach(text, kind);
    return { text, kind, x: x + outX * distance, y: y + outY * distance };
  };
  const labels = thinned(
    ticks.map(([stop, text]) => outside(text, at(stop), 0.4 * em, "tick")),
    em,
  );

  // A title beside an upright axis would need the width that the scene wants.
  if (Math.abs(outY) < 0.1) {
    const [x, y] = y0 < y1 ? [x0, y0] : [x1, y1];
    return [{ text: title, kind: "title", x, y: y - 1.4 * em }, ...labels];
  }
  const widest = Math.max(0, ...ticks.map(([, text]) => reach(text, "tick")));
  return [outside(title, [xm, ym], 0.7 * em + 2 * widest, "title"), ...labels];
}
