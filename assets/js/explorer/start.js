// Puts the explorer together, in a document that holds its skeleton.

import { Scene } from "../scene/scene.js";
import { mountContents } from "./contents.js";
import { mountControls } from "./controls.js";
import { byId, element, on } from "./dom.js";
import { Explorer } from "./explorer.js";
import { mountKeys } from "./keys.js";
import { mountLessonEditor } from "./lesson-editor.js";
import { mountLessons } from "./lessons.js";
import { mountPresenting, restoreTheme } from "./present.js";
import { mountShare } from "./share.js";
import { mountShowing } from "./showing.js";
import { mountSliders } from "./sliders.js";
import { mountUploads } from "./uploads.js";

/** Nothing is shown until the host calls `load` with a link. */
export function start(transport) {
  restoreTheme();
  const explorer = new Explorer(transport, JSON.parse(byId("page").dataset.resets));
  // Plotly takes a second to start, so the numbers and controls go first.
  const plotly = new Promise((resolve) => {
    const script = element("script", {
      src: byId("plotly").href,
      onload: resolve,
      onerror: resolve,
    });
    explorer.addEventListener("controls", () => document.body.append(script), { once: true });
  });
  const scene = new Scene(byId("scene"), plotly);
  const presenting = mountPresenting(scene);
  const lessons = mountLessons(explorer, transport, presenting);
  /** Goes to another link, so that the browser's Back button returns to this one. */
  const open = (query) => lessons.load(query, true);

  mountContents();
  mountShowing(explorer, scene, mountSliders(explorer));
  mountControls(explorer, open);
  mountShare(explorer, transport, scene);
  mountLessonEditor(explorer, transport, lessons);
  mountKeys(explorer, scene);
  if (byId("open-table")) mountUploads(transport, open);
  explorer.addEventListener("controls", presenting.markInUse);
  on("click", "[data-opens]", ({ dataset }) => byId(dataset.opens).showModal());
  on("click", "[data-closes]", ({ dataset }) => byId(dataset.closes).close());

  // It is global for the console, and for tests.
  return globalThis.regplane = { explorer, scene, open, load: lessons.load };
}
