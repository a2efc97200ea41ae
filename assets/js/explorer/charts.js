// Paints the panel's SVG paths onto the canvas beside each.
//
// Chromium draws a path of many small marks several times faster on the processor than on a weak
// graphics card. The SVG stays, unseen, to carry the geometry, the styles and the clicks.

export function paintCharts(panel) {
  for (const svg of panel.querySelectorAll("svg")) paint(svg, svg.previousElementSibling);
}

function paint(svg, canvas) {
  const { left, top, width, height } = svg.getBoundingClientRect();
  if (!width || !height) return;
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) {
    [canvas.width, canvas.height] = [across, down];
  }
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  pen.setTransform(across / width, 0, 0, down / height, 0, 0);
  pen.clearRect(0, 0, width, height);

  const { a, d, e, f } = svg.getScreenCTM(), onCanvas = { a, d, e: e - left, f: f - top };
  for (const path of svg.children) {
    const css = getComputedStyle(path), outline = new Path2D();
    if (css.stroke === "none") continue;
    outline.addPath(new Path2D(path.getAttribute("d")), onCanvas);
    pen.strokeStyle = css.stroke;
    pen.globalAlpha = css.opacity;
    pen.lineCap = css.strokeLinecap;
    pen.lineWidth = parseFloat(css.strokeWidth) * (css.vectorEffect === "none" ? a : 1);
    pen.setLineDash(css.strokeDasharray.split(",").map(parseFloat).filter(Boolean));
    pen.stroke(outline);
  }
}
