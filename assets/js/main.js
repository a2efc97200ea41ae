// Wiring.

import { mountClassroom } from "../classroom/lecturer.js";
import { mountAddress } from "./address.js";
import { kept, mountControls } from "./controls.js";
import { appeared, byId, element, on } from "./dom.js";
import { Explorer } from "./explorer.js";
import { mountKeys } from "./keys.js";
import { mountLessonEditor } from "./lesson-editor.js";
import { mountLessons } from "./lessons.js";
import { mountPresenting, restoreTheme } from "./present.js";
import { Scene } from "./scene/scene.js";
import { mountScreen } from "./screen.js";
import { mountShare } from "./share.js";
import { mountSliders } from "./sliders.js";
import { mountUploads } from "./uploads.js";

restoreTheme();
await appeared("scene");

const explorer = new Explorer();
// Plotly takes a second to start, so the numbers and controls go first.
const plotly = new Promise((resolve) => {
  const script = element("script", { src: byId("plotly").href, onload: resolve, onerror: resolve });
  explorer.addEventListener("screen", () => document.body.append(script), { once: true });
});
const scene = new Scene(byId("scene"), plotly);
const presenting = mountPresenting(scene);
const lessons = mountLessons(explorer, presenting);
/** Goes to another link, so that the browser's Back button returns to this one. */
const open = (query) => lessons.load(query, true);

mountScreen(explorer, scene, mountSliders(explorer));
mountControls(explorer, open);
mountUploads(open);
mountShare(explorer, scene);
mountLessonEditor(explorer, lessons);
mountKeys(explorer, scene);
const classroom = mountClassroom({
  panel: byId("class-panel"),
  card: byId("room-card"),
  link: () => new URLSearchParams(explorer.link),
  open: (query) => open(`${query}&${new URLSearchParams(kept(explorer.link, ["view", "camera"]))}`),
  refresh: () => explorer.refresh(),
});

let data;
explorer.addEventListener("screen", () => {
  presenting.markInUse();
  if (data !== explorer.link.get("data")) classroom.watch(data = explorer.link.get("data"));
});
on("click", "[data-opens]", ({ dataset }) => byId(dataset.opens).showModal());
on("click", "[data-closes]", ({ dataset }) => byId(dataset.closes).close());

mountAddress(explorer, lessons.load);

// For the console, and for tests.
globalThis.regplane = { explorer, scene };
