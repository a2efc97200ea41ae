// The shapes of dots. Plotly's own are a font's glyphs, which differ in size between systems.

// As a share of a dot's size: the distance from its centre to a corner.
const REACH = { circle: 0.45, square: 0.56, diamond: 0.52, cross: 0.45 };

/** A symbol in pixels about its centre. One that is not filled has a `stroke`, which is a width. */
export function shapeOf({ symbol, size }) {
  const [name, open] = symbol.split("-"), reach = REACH[name] * size;
  const stroke = open ? Math.max(1, size / 14) : name === "cross" ? Math.max(1, size / 8) : 0;
  const sides = name === "circle" ? Math.min(Math.round(6 + size), 32) : 4;
  const turn = name === "square" ? 0.5 : 0;
  const corners = Array.from({ length: sides }, (_, i) => {
    const angle = 2 * Math.PI * (i + turn) / sides;
    return [reach * Math.cos(angle), reach * Math.sin(angle)];
  });
  return { name, reach, stroke, corners };
}

/** The same shape, as x and y for each corner of its triangles. */
export function trianglesOf(style) {
  const { name, reach, stroke, corners } = shapeOf(style);
  const filled = (polygon) => polygon.slice(2).flatMap((c, i) => [polygon[0], polygon[i + 1], c]);
  const bar = (x, y) => filled([[-x, -y], [x, -y], [x, y], [-x, y]]);
  if (!stroke) return filled(corners).flat();
  if (name === "cross") return [...bar(reach, stroke / 2), ...bar(stroke / 2, reach)].flat();
  const share = stroke / 2 / (reach * Math.cos(Math.PI / corners.length));
  const [outer, inner] = [1 + share, 1 - share].map((by) =>
    corners.map(([x, y]) => [by * x, by * y])
  );
  const side = (i) => filled([outer.at(i - 1), outer[i], inner[i], inner.at(i - 1)]);
  return corners.flatMap((_, i) => side(i)).flat();
}
