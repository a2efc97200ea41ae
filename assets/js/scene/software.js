// With no graphics card, multisampling costs a fifth of every frame. The scene can do without it
// there, because at rest it is drawn at twice the screen's resolution.

let isSoftware;

function drawsInSoftware() {
  try {
    const gl = new OffscreenCanvas(1, 1).getContext("webgl");
    const named = gl.getParameter(gl.RENDERER) !== "WebKit WebGL";
    const key = named
      ? gl.RENDERER
      : gl.getExtension("WEBGL_debug_renderer_info").UNMASKED_RENDERER_WEBGL;
    const name = gl.getParameter(key);
    gl.getExtension("WEBGL_lose_context").loseContext();
    return /SwiftShader|llvmpipe|Basic Render/.test(name);
  } catch {
    return false;
  }
}

/** Plotly has no setting for its context, so the options are changed while `start` makes it. */
export async function withSuitableContext(start) {
  if (!(isSoftware ??= drawsInSoftware())) return start();
  const { prototype } = HTMLCanvasElement, plain = prototype.getContext;
  prototype.getContext = function (kind, options) {
    return plain.call(this, kind, kind === "webgl" ? { ...options, antialias: false } : options);
  };
  try {
    return await start();
  } finally {
    prototype.getContext = plain;
  }
}
