// Plotly has no settings for its canvases' contexts, so they are adjusted while it makes them.

let isSoftware;

/** Plotly reads its glyphs back from a very large canvas, which is slow on a graphics card. */
export function loadingPlotly(load) {
  return withOptions("2d", { willReadFrequently: true }, load);
}

/**
 * With no graphics card, multisampling costs a fifth of every frame. The scene can do without it
 * there, because at rest it is drawn at twice the screen's resolution.
 */
export function startingPlotly(start) {
  isSoftware ??= drawsInSoftware();
  return isSoftware ? withOptions("webgl", { antialias: false }, start) : start();
}

async function withOptions(wanted, more, work) {
  const { prototype } = HTMLCanvasElement, plain = prototype.getContext;
  prototype.getContext = function (kind, options) {
    return plain.call(this, kind, kind === wanted ? { ...options, ...more } : options);
  };
  try {
    return await work();
  } finally {
    prototype.getContext = plain;
  }
}

function drawsInSoftware() {
  try {
    const gl = new OffscreenCanvas(1, 1).getContext("webgl");
    let name = gl.getParameter(gl.RENDERER);
    if (name === "WebKit WebGL") {
      name = gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL);
    }
    gl.getExtension("WEBGL_lose_context").loseContext();
    return /SwiftShader|llvmpipe|Basic Render/.test(name);
  } catch {
    return false;
  }
}
