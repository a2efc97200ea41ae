// From marks to Plotly's 3D traces.

const FLAT_LIGHT = { ambient: 1, diffuse: 0, specular: 0, fresnel: 0 };
// Plotly's marker size for a symbol that is one pixel wide. Its symbols are a font's glyphs.
const GLYPH = { square: 0.42, diamond: 0.38, other: 0.5 };

/** Plotly would keep a surface's shades after it had become flat, were it the same trace. */
export const uidOf = ({ name, shades }) => shades ? `${name}-shaded` : name;

/** A trace without its points. */
export function traceOf({ name, kind, colour: color, size, symbol, opacity, shades }) {
  const common = { uid: uidOf({ name, shades }), name, hoverinfo: "skip" };
  if (kind === "triangles") {
    const colorscale = shades?.map((shade, i) => [i, shade]);
    const paint = shades ? { colorscale, cmin: 0, cmax: 1, showscale: false } : { color };
    return { ...common, ...paint, type: "mesh3d", opacity, lighting: { ...FLAT_LIGHT } };
  }
  if (kind === "lines") {
    return { ...common, type: "scatter3d", mode: "lines", line: { color, width: 2 * size } };
  }
  const marker = { color, symbol, size: size * (GLYPH[symbol] ?? GLYPH.other), line: { width: 0 } };
  return { ...common, type: "scatter3d", mode: "markers", marker };
}
