// Wiring.

import { mountClassroom } from "../../classroom/lecturer.js";
import { mountAddress } from "../explorer/address.js";
import { kept, mountControls } from "../explorer/controls.js";
import { appeared, byId, element, on } from "../explorer/dom.js";
import { Explorer } from "../explorer/explorer.js";
import { mountKeys } from "../explorer/keys.js";
import { mountLessonEditor } from "../explorer/lesson-editor.js";
import { mountLessons } from "../explorer/lessons.js";
import { mountPresenting, restoreTheme } from "../explorer/present.js";
import { Scene } from "../scene/scene.js";
import { mountScreen } from "../explorer/showing.js";
import { mountShare } from "../explorer/share.js";
import { mountSliders } from "../explorer/sliders.js";
import { mountUploads } from "../explorer/uploads.js";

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
