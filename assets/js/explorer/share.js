// The Share dialog: the link, its QR code, the scripts and the downloads.

import { written } from "./address.js";
import { byId, element, on, saveFile } from "./dom.js";
import { OWN, withoutLesson } from "./lessons.js";

const PICTURE_WIDTH = 2400;

const TEXTS = { url: "share-link", warning: "share-warning", r: "r-code", python: "python-code" };

export function mountShare(explorer, transport, scene) {
  let opened = 0;

  function fill(shared) {
    for (const [part, id] of Object.entries(TEXTS)) byId(id).textContent = shared[part] ?? "";
    const code = shared.qr
      ? element("img", { src: shared.qr, alt: "QR code of the link" })
      : element("p", { className: "hint" }, "This link is too long for a QR code.");
    byId("share-qr").replaceChildren(shared.url ? code : "");
  }

  on("click", "[data-opens=share-dialog]", async () => {
    // The lesson that a lecturer built is not in anyone else's browser.
    const link = explorer.link.get("lesson") === OWN ? withoutLesson(explorer.link) : explorer.link;
    const turn = ++opened;
    fill({});
    byId("share-fault").textContent = "";
    try {
      const shared = await transport.share(written(link));
      if (turn === opened) fill(shared);
    } catch (error) {
      byId("share-fault").textContent = error.message;
    }
  });

  on("click", "#copy-link", (button) => copy(button, byId("share-link")));
  on("click", "[data-copies]", (button) => copy(button, byId(button.dataset.copies)));

  const download = (format) => transport.download(format, String(explorer.link));
  const files = {
    csv: ["regplane-data.csv", () => download("csv")],
    html: ["regplane-figure.html", () => download("html")],
    png: ["regplane-figure.png", () => picture(scene)],
  };
  for (const [format, [name, make]] of Object.entries(files)) {
    on("click", `#download-${format}`, async (button) => {
      button.setAttribute("aria-busy", true);
      byId("share-fault").textContent = "";
      try {
        saveFile(await make(), name);
      } catch (error) {
        byId("share-fault").textContent = error.message;
      }
      button.removeAttribute("aria-busy");
    });
  }
}

/** The clipboard API needs https, which a classroom server seldom has. */
function copy(button, source) {
  getSelection().selectAllChildren(source);
  if (!document.execCommand("copy")) return;
  getSelection().removeAllRanges();
  button.classList.add("done");
  setTimeout(() => button.classList.remove("done"), 1500);
}

/** The scene painted large, with every word of the equation and labels where the page has it. */
async function picture(scene) {
  // The page hides the end of a long equation. The whole of it takes room from the scene.
  byId("equation").classList.add("whole");
  scene.restyle();
  try {
    return await paint(scene);
  } finally {
    byId("equation").classList.remove("whole");
  }
}

async function paint(scene) {
  const [top, drawn] = ["equation", "scene"].map((id) => byId(id).getBoundingClientRect());
  const bottom = Math.max(drawn.bottom, byId("caption").getBoundingClientRect().bottom);
  const [left, width] = [Math.min(top.left, drawn.left), Math.max(top.width, drawn.width)];
  const ratio = Math.max(2, PICTURE_WIDTH / width);
  const canvas = element("canvas", { width: width * ratio, height: (bottom - top.top) * ratio });
  const pen = canvas.getContext("2d");
  pen.fillStyle = pen.strokeStyle = getComputedStyle(document.body).backgroundColor;
  Object.assign(pen, { lineWidth: 3, lineJoin: "round" });
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(ratio, 0, 0, ratio, -left * ratio, -top.top * ratio);
  await scene.withImage(
    ratio,
    (image) => pen.drawImage(image, drawn.x, drawn.y, drawn.width, drawn.height),
  );
  for (const holder of document.querySelectorAll("#equation, #scene .labels, #caption")) {
    writeText(pen, holder);
  }
  return new Promise((resolve) => canvas.toBlob(resolve));
}

function writeText(pen, holder) {
  const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT), range = new Range();
  while (walker.nextNode()) {
    const node = walker.currentNode, css = getComputedStyle(node.parentNode);
    pen.font = `${css.fontStyle} ${css.fontWeight} ${css.fontSize} ${css.fontFamily}`;
    pen.fillStyle = css.color;
    for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const { x, y, width } = range.getBoundingClientRect();
      if (!width) continue;
      const baseline = y + pen.measureText(word).fontBoundingBoxAscent;
      pen.strokeText(word, x, baseline);
      pen.fillText(word, x, baseline);
    }
  }
}
