// Tick labels, axis titles and names, as real text over the canvas.

const STEEPEST = 0.8;
const ruler = document.createElement("canvas").getContext("2d");
const fonts = {};
// For each kind of label, the width of each text.
const widths = {};
const shown = new WeakMap();

/** Takes each kind of label's font from the stylesheet. */
export function readFonts(holder) {
  for (const kind of ["tick", "title", "name"]) {
    const probe = holder.appendChild(document.createElement("span"));
    probe.className = kind;
    const { fontStyle, fontWeight, fontSize, fontFamily, color } = getComputedStyle(probe);
    fonts[kind] = { fontStyle, fontWeight, fontSize, fontFamily, color };
    widths[kind] = new Map();
    probe.remove();
  }
}

export const fontOf = (kind) => fonts[kind];

/** Each label is centred on x, y. One that runs along its line has a `slant`. */
export function labelsOf(scene, lens, moreKey = []) {
  const onAxes = scene.axes.flatMap((axis, i) => axis ? axisLabels(axis, i, scene.flat, lens) : []);
  const placed = [];
  const isFree = (label) => !placed.some((other) => overlap(label, other, lens.em));
  const placeTicks = (ticks) => {
    for (const tick of ticks) {
      // It is moved to be seen whole, unless zooming has taken its place on the axis out of sight.
      const spot = inside(tick, lens), [x, y] = tick.anchor;
      const inSight = x >= 0 && x <= lens.width && y >= 0 && y <= lens.height;
      if (inSight && isFree(spot)) placed.push(spot);
    }
  };
  placeTicks(onAxes.filter(({ levels }) => levels));
  for (const title of onAxes.filter(({ kind }) => kind === "title")) {
    const shifts = [0, 1.4, -1.4, 2.8, -2.8];
    const spots = shifts.map((by) => inside({ ...title, y: title.y + by * lens.em }, lens));
    placed.push(spots.find(isFree) ?? spots[0]);
  }
  placeTicks(onAxes.filter(({ kind, levels }) => kind === "tick" && !levels));
  // Where the whole key has no room, its first lines may have.
  const key = [...scene.key, ...moreKey];
  const lengths = lens.line ? [key.length] : [...new Set([key.length, scene.key.length, 2])];
  const keys = lengths.flatMap((length) => keySpots(key.slice(0, length), lens));
  const fits = (label) => isFree(label) && inside(label, lens).x === label.x;
  placed.push(...keys.find((key) => key.every(fits)) ?? (lens.line ? keys.at(-1) : []));
  const sheet = scene.sheet.map(lens.project);
  for (const name of scene.labels) {
    const spots = spotsFor(name, lens);
    // Over the sheet, a wall's label would seem to name something on the sheet.
    const cover = (spot) => name.wall === null ? 0 : coverOf(spot, sheet, lens.em);
    const ranked = spots.map((spot) => [cover(spot), spot]).sort(([a], [b]) => a - b);
    const spot = ranked.find(([, spot]) => isFree(spot))?.[1];
    if (spot || (!name.keyed && spots.length)) placed.push(spot ?? spots[0]);
    else if (name.keyed && !moreKey.length && isFacing(name.wall, lens)) {
      return labelsOf(scene, lens, [[name.keyed, name.colour]]);
    }
  }
  return placed;
}

export function showLabels(holder, labels) {
  while (holder.children.length > labels.length) holder.lastChild.remove();
  labels.forEach(({ text, x, y, kind, colour, slant = 0 }, i) => {
    const span = holder.children[i] ?? holder.appendChild(document.createElement("span"));
    const state = [text, kind, colour, slant.toFixed(2), Math.round(x), Math.round(y)].join();
    if (shown.get(span) === state) return;
    shown.set(span, state);
    if (span.textContent !== text) span.textContent = text;
    if (span.className !== kind) span.className = kind;
    span.style.color = colour ? `var(--${colour}-text, var(--${colour}))` : "";
    span.style.transform = `matrix(1, ${slant.toFixed(2)}, 0, 1, 0, 0)`;
    span.style.translate = `calc(${Math.round(x)}px - 50%) calc(${Math.round(y)}px - 50%)`;
  });
}

export function halfSize({ text, kind }, em) {
  const known = widths[kind];
  if (!known.has(text)) {
    if (known.size > 500) known.clear();
    const { fontStyle, fontWeight, fontSize, fontFamily } = fonts[kind];
    ruler.font = `${fontStyle} ${fontWeight} ${fontSize} ${fontFamily}`;
    known.set(text, ruler.measureText(text).width);
  }
  return [known.get(text) / 2 + 0.12 * em, 0.6 * em];
}

function overlap(a, b, em) {
  // Most pairs are far apart, and are told so without being measured.
  if (!a.slant && !b.slant && Math.abs(a.y - b.y) > 1.2 * em) return false;
  const [[aw, ah], [bw, bh]] = [halfSize(a, em), halfSize(b, em)];
  const [from, to] = [Math.max(a.x - aw, b.x - bw), Math.min(a.x + aw, b.x + bw)];
  if (from - to >= 0.2 * em) return false;
  // Either may slant, so the gap between them is taken at both ends of the stretch that they share.
  const heightAt = (label, x) => label.y + (label.slant ?? 0) * (x - label.x);
  const gaps = [from, to].map((x) => heightAt(a, x) - heightAt(b, x)), room = 0.9 * (ah + bh);
  return Math.min(...gaps) < room && Math.max(...gaps) > -room;
}

function inside(label, { width, height, em }) {
  const [halfWidth, level] = halfSize(label, em);
  const halfHeight = level + Math.abs(label.slant ?? 0) * halfWidth;
  const within = (value, margin, most) => Math.max(margin, Math.min(value, most - margin));
  return { ...label, x: within(label.x, halfWidth, width), y: within(label.y, halfHeight, height) };
}

/** How many of five points along a label lie within a convex outline. */
function coverOf(label, outline, em) {
  const [halfWidth] = halfSize(label, em);
  return [-1, -0.5, 0, 0.5, 1].filter((step) => {
    const [x, y] = [label.x + step * halfWidth, label.y + step * halfWidth * label.slant];
    let sides = 0, from = outline.at(-1);
    for (const to of outline) {
      sides += Math.sign((to[0] - from[0]) * (y - from[1]) - (to[1] - from[1]) * (x - from[0]));
      from = to;
    }
    return sides !== 0 && Math.abs(sides) === outline.length;
  }).length;
}

/** Ways to lay the key out by a corner of the box, the best first. */
function keySpots(key, { em, project, line, width, height }) {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((i) =>
    project([1, 2, 4].map((b) => i & b ? 1 : -1))
  );
  const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
  const left = Math.max(Math.min(...xs) - 4 * em, 0.3 * em);
  const right = Math.min(Math.max(...xs), width - 0.3 * em);
  const top = Math.max(Math.min(...ys) - 1.2 * em, 0.8 * em);
  const bottom = Math.min(Math.max(...ys) + 2 * em, height - 0.8 * em);
  const labels = key.map(([text, colour]) => ({ text, colour, kind: "tick" }));
  const halves = labels.map((label) => halfSize(label, em)[0]), step = 1.15 * em;
  const column = (x, y) =>
    labels.map((label, i) => ({ ...label, x: x + halves[i], y: y + i * step }));
  const row = labels.map((label, i) => {
    const after = halves.slice(i + 1).reduce((sum, half) => sum + 2 * half + 0.6 * em, 0);
    return { ...label, x: right - after - halves[i], y: top };
  });
  if (line) return [row, column(right - 2 * Math.max(...halves) - 0.3 * em, top + 2.2 * em)];
  const beside = column(Math.max(left - 2 * Math.max(...halves), 0.3 * em), top);
  return [column(left, top), column(left, bottom - step * (key.length - 1)), row, beside];
}

/** Around each place offered, in order or else those furthest from the middle first. */
function spotsFor({ text, places, colour, wall, centred, side, slanted, keyed }, lens) {
  if (wall !== null && !isFacing(wall, lens)) return [];
  const name = { text, colour, kind: "name" }, [halfWidth] = halfSize(name, lens.em);
  const [middleX, middleY] = lens.project([0, 0, 0]);
  const away = ({ x, y }) => Math.hypot(x - middleX, 0.7 * (y - middleY));
  const onWall = (at) => wall === null ? at : at.with(wall, lens.walls[wall]);
  const onScreen = places.map((at) => lens.project(onWall(at)));
  const spots = onScreen.flatMap(([x, y], i) => {
    // It leans towards the middle, so that it stays inside the box.
    const lean = centred ? 0 : halfWidth * Math.max(-1, Math.min(1, (middleX - x) / (6 * lens.em)));
    // It also keeps clear of the line that it names, which runs on to the next place.
    const next = onScreen[i + 1] ?? onScreen[i - 1];
    const rise = wall !== null || lens.line ? slope([x, y], next) : 0;
    const slant = wall !== null || slanted ? Math.max(-STEEPEST, Math.min(rise, STEEPEST)) : 0;
    const gap = 0.9 * lens.em + Math.min(Math.abs(rise - slant) * halfWidth, 3.5 * lens.em);
    return (side === "under" ? [1, -1] : [-1, 1]).map((down) =>
      inside({ ...name, slant, x: x + lean, y: y + rise * lean + down * gap }, lens)
    );
  });
  // A wall's label that strays from its wall would seem to name something else.
  const outline = keyed ? wallOutline(wall, lens) : null;
  const kept = outline ? spots.filter((spot) => coverOf(spot, outline, lens.em) >= 4) : spots;
  return side ? kept : kept.sort((a, b) => away(b) - away(a));
}

function isFacing(wall, lens) {
  return Math.abs(lens.toEye[wall]) >= 0.2;
}

function wallOutline(wall, lens) {
  const [one, other] = [(wall + 1) % 3, (wall + 2) % 3];
  return [[-1, -1], [1, -1], [1, 1], [-1, 1]]
    .map(([a, b]) => lens.project(lens.walls.with(one, a).with(other, b)));
}

/** On the screen, and no steeper than text can follow. */
function slope([x0, y0], [x1, y1] = [x0 + 1, y0]) {
  return Math.max(-1.2, Math.min((y1 - y0) / (x1 - x0) || 0, 1.2));
}

/** Every second or third tick, if need be, counted from zero where there is one. */
function thinned(ticks, em) {
  const zero = Math.max(0, ticks.findIndex(({ text }) => text === "0"));
  for (let stride = 1;; stride++) {
    const kept = ticks.filter((_, i) => (i - zero) % stride === 0);
    if (!crowded(kept, em)) return kept;
  }
}

function crowded(ticks, em) {
  return ticks.some((tick, i) => i > 0 && overlap(tick, ticks[i - 1], em));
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

function axisLabels({ title, ticks, levels }, axis, flat, lens) {
  const { em } = lens, middle = labelledEdge(axis, flat, lens);
  const at = (stop) => lens.project(middle.with(axis, stop));
  const [[x0, y0], [x1, y1], [xm, ym]] = [at(-1), at(1), at(0)];
  const length = Math.hypot(x1 - x0, y1 - y0);
  if (length < (levels ? 1 : 3.5) * em) return [];

  const [xc, yc] = lens.project([0, 0, 0]);
  const side = Math.sign((y0 - y1) * (xm - xc) + (x1 - x0) * (ym - yc)) || 1;
  const [outX, outY] = [side * (y0 - y1) / length, side * (x1 - x0) / length];
  const reach = (text, kind) => {
    const [halfWidth, halfHeight] = halfSize({ text, kind }, em);
    return Math.abs(outX) * halfWidth + Math.abs(outY) * halfHeight;
  };
  const outside = (text, [x, y], gap, kind) => {
    const distance = gap + reach(text, kind);
    return { text, kind, anchor: [x, y], x: x + outX * distance, y: y + outY * distance };
  };
  const all = ticks.map(([stop, text]) => outside(text, at(stop), 0.4 * em, "tick"));
  const stagger = levels && crowded(all, em) ? 1.15 * em : 0;
  // A level's name cannot be told from its neighbours', so crowded names take two rows.
  const rows = stagger ? [0, 1].map((row) => all.filter((_, i) => i % 2 === row)) : [all];
  const way = y1 < y0 - 1 ? -1 : 1;
  const labels = rows.flatMap((ticks, row) =>
    thinned(ticks, em).map((tick) => ({ ...tick, levels, y: tick.y + row * way * stagger }))
  );

  // A title beside an upright axis would need the width that the scene wants.
  if (Math.abs(outY) < 0.1) {
    const [x, y] = y0 < y1 ? [x0, y0] : [x1, y1];
    return [{ text: title, kind: "title", x, y: y - 1.4 * em }, ...labels];
  }
  const widest = Math.max(0, ...ticks.map(([, text]) => reach(text, "tick")));
  return [outside(title, [xm, ym], 0.7 * em + 2 * widest + stagger, "title"), ...labels];
}
