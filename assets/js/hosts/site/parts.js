// The large parts of a site, each gzipped and written in base64.
//
// One file holds them at its end. A folder has each as a plain script, which is the one kind of
// file that every host serves unchanged, and that a page opened from disk may load.

import { byId, loadScript } from "../../explorer/dom.js";

export const SITE = JSON.parse(byId("site").textContent);
const arrived = globalThis.regplaneParts = {};
const asked = new Map();
const parsed = new Promise((resolve) => {
  if (document.readyState !== "loading") resolve();
  document.addEventListener("DOMContentLoaded", resolve);
});

export async function part(name) {
  const { file, id, bytes } = SITE.parts[name];
  if (file) {
    if (!asked.has(id)) asked.set(id, loadScript(file));
    await asked.get(id).catch(() => {
      asked.delete(id);
      throw new Error(`The file “${file}”, which belongs beside this page, could not be loaded.`);
    });
    return arrived[id];
  }
  // While the document is still being read, an element may hold only the start of its text.
  const isWhole = () => byId(id)?.textContent.length === 4 * Math.ceil(bytes / 3);
  if (!isWhole()) await parsed;
  if (!isWhole()) throw new Error("This file is incomplete. Get it again.");
  return byId(id).textContent;
}

export async function loadPlotly() {
  const { body } = await fetch(`data:application/octet-stream;base64,${await part("plotly")}`);
  const headers = { "Content-Type": "text/javascript; charset=utf-8" };
  const script = new Response(body.pipeThrough(new DecompressionStream("gzip")), { headers });
  await loadScript(URL.createObjectURL(await script.blob()));
}
