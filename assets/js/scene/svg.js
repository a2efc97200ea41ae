// Paints the scene as SVG: the walls always, and the marks where Plotly is not there to.

import { flatten } from "./flatten.js";
import { fontOf, halfSize, labelsOf } from "./labels.js";
import { marksOf } from "./marks.js";
import { shapeOf } from "./symbols.js";

const short = (value) => Math.round(100 * value) / 100;
const through = (points) => `M${points.map(([x, y]) => `${short(x)} ${short(y)}`).join(" ")}`;
const escaped = (text) =>
  String(text).replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`).replace(/\p{Cc}/gu, " ");

/** An element as text. `inside` is markup already. */
export function tag(name, attributes, inside = "") {
  const written = Object.entries(attributes).map(([key, value]) =>
    ` ${key}="${typeof value === "number" ? short(value) : escaped(value)}"`
  );
  return `<${name}${written.join("")}>${inside}</${name}>`;
}

/** `font` has CSS's fontFamily, fontSize, fontStyle and fontWeight. */
export function text(words, font, attributes) {
  return tag("text", {
    "font-family": font.fontFamily,
    "font-size": parseFloat(font.fontSize),
    "font-style": font.fontStyle,
    "font-weight": font.fontWeight,
    ...attributes,
  }, escaped(words));
}

/** A whole file, on a background of this colour. */
export function svgFile(width, height, background, inside) {
  const viewBox = `0 0 ${short(width)} ${short(height)}`;
  const paper = tag("rect", { width, height, fill: background });
  return tag(
    "svg",
    { xmlns: "http://www.w3.org/2000/svg", width, height, viewBox },
    paper + inside,
  );
}

/** The walls, marks and labels, as a file that needs no stylesheet. */
export function sceneSvg({ scene, arrays }, lens, look) {
  const parts = [
    wallsSvg(scene, lens, look),
    marksSvg(marksOf(scene, arrays, lens.walls, look), lens),
    ...labelsOf(scene, lens).map((label) => labelSvg(label, look)),
  ];
  return svgFile(lens.width, lens.height, look.colour("paper"), parts.join(""));
}

/** The far walls and the floor, each with its tint, and with lines at the ticks. */
export function wallsSvg({ axes, flat }, lens, look) {
  if (!axes[0]) return "";
  const stroke = (lines, colour, width) =>
    tag("path", {
      d: lines.map(through).join(""),
      fill: "none",
      stroke: look.colour(colour),
      "stroke-width": width * look.scale,
    });
  return (flat ? [1] : [0, 1, 2]).map((wall) => {
    const [one, other] = [(wall + 1) % 3, (wall + 2) % 3];
    const at = (a, b) => lens.project(lens.walls.with(one, a).with(other, b));
    const outline = [at(-1, -1), at(1, -1), at(1, 1), at(-1, 1), at(-1, -1)];
    const grid = [
      ...axes[one].ticks.map(([stop]) => [at(stop, -1), at(stop, 1)]),
      ...axes[other].ticks.map(([stop]) => [at(-1, stop), at(1, stop)]),
    ];
    const tint = tag("path", { d: through(outline), fill: look.colour(`wall-${wall}`) });
    const ruled = flat ? stroke(grid, "grid", 0.8) : tint + stroke(grid, "wall-grid", 1);
    return ruled + stroke([outline], "frame", 1);
  }).join("");
}

export function marksSvg(marks, lens) {
  const painters = { dots: dotsSvg, lines: linesSvg, triangles: surfaceSvg };
  return flatten(marks, lens).map((piece) => {
    const [attributes, inside] = painters[piece.style.kind](piece);
    return tag("g", { "data-mark": piece.style.name, ...attributes }, inside);
  }).join("");
}

function dotsSvg({ style, shapes }) {
  const shape = shapeOf(style), outline = outlineOf(shape);
  const paint = shape.stroke
    ? { fill: "none", stroke: style.colour, "stroke-width": shape.stroke }
    : { fill: style.colour };
  return [paint, tag("path", { d: shapes.map((centre) => through(centre) + outline).join("") })];
}

/** A path that starts from the centre. */
function outlineOf({ name, reach, corners }) {
  const r = short(reach);
  if (name === "circle") return `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
  if (name === "cross") return `m${-r} 0h${2 * r}m${-r} ${-r}v${2 * r}`;
  const steps = corners.map((to, i) =>
    to.map((part, axis) => part - (corners[i - 1]?.[axis] ?? 0))
  );
  return `m${steps.flat().map(short).join(" ")}z`;
}

function linesSvg({ style: { size, colour }, shapes }) {
  const paint = { fill: "none", stroke: colour, "stroke-width": size };
  return [paint, tag("path", { d: shapes.map(through).join("") })];
}

/** A shaded surface's facets are opaque and overlap a little, so that no seam shows between them. */
function surfaceSvg({ style: { colour, opacity }, shapes, fills }) {
  const facets = shapes.map((shape, i) =>
    tag("path", { d: `${through(shape)}z`, ...fills && { fill: fills[i], stroke: fills[i] } })
  );
  const paint = fills
    ? { opacity, "stroke-width": 0.7, "stroke-linejoin": "round" }
    : { fill: colour, "fill-opacity": opacity };
  return [paint, facets.join("")];
}

function labelSvg(label, look) {
  const { kind, colour, x, y, slant = 0 } = label, font = fontOf(kind);
  const fill = colour ? look.colour(`${colour}-text`) || look.colour(colour) : font.color;
  const words = text(label.text, font, { y: 0.35 * parseFloat(font.fontSize), fill });
  const [across, down] = halfSize(label, look.em);
  const box = { x: -across, y: -down, width: 2 * across, height: 2 * down, rx: 0.25 * look.em };
  const backing = tag("rect", { ...box, fill: look.colour("paper"), opacity: 0.8 });
  const transform = `matrix(1 ${short(slant)} 0 1 ${Math.round(x)} ${Math.round(y)})`;
  return tag(
    "g",
    { transform, "text-anchor": "middle" },
    kind === "name" ? backing + words : words,
  );
}
