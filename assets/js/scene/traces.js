// From marks to Plotly's 3D traces.

const FLAT_LIGHT = { ambient: 1, diffuse: 0, specular: 0, fresnel: 0 };

/** Plotly would keep a surface's shades after it had become flat, were it the same trace. */
export const uidOf = ({ name, shades }) => shades ? `${name}-shaded` : name;

/** A trace without its points. */
export function traceOf({ name, kind, colour: color, size, opacity, shades }) {
  const common = { uid: uidOf({ name, shades }), name, hoverinfo: "skip" };
  if (kind === "triangles") {
    const colorscale = shades?.map((shade, i) => [i, shade]);
    const paint = shades ? { colorscale, cmin: 0, cmax: 1, showscale: false } : { color };
    return { ...common, ...paint, type: "mesh3d", opacity, lighting: { ...FLAT_LIGHT } };
  }
  if (kind === "lines") {
    return { ...common, type: "scatter3d", mode: "lines", line: { color, width: 2 * size } };
  }
  // The renderer gives each dot its shape, so Plotly is asked for its simplest.
  const marker = { color, symbol: "square", line: { width: 0 } };
  return { ...common, type: "scatter3d", mode: "markers", marker };
}
