// The explorer in a notebook's cell, with the transport to the engine in its kernel.

import { loadScript, tell } from "../explorer/dom.js";
import { mountEmbedding } from "../explorer/embedding.js";
import { start } from "../explorer/start.js";

const PATIENCE_MS = 5000;
const SILENT = "The kernel has not answered yet. It may be busy. " +
  "If it has stopped or restarted, run this cell again.";
const TYPES = { csv: "text/csv", html: "text/html" };

const { notebook } = frameElement;

/** A kernel that is running a cell answers afterwards, so a request is never given up. */
async function ask(question, text) {
  const timer = setTimeout(() => tell("kernel", SILENT), PATIENCE_MS);
  try {
    return await notebook.ask(question, text);
  } finally {
    clearTimeout(timer);
    tell("kernel");
  }
}

const askText = async (...request) => new TextDecoder().decode(await ask(...request));
const askJson = async (...request) => JSON.parse(await askText(...request));

const transport = {
  // JupyterLab repaints its whole window for each message, so batches are few and large.
  minAhead: 60,
  frames: (request) => askText("frames", JSON.stringify(request)),
  lesson: (name) => askJson("lesson", name),
  checkLesson: async (file) => askJson("checkLesson", await new Blob([file]).text()),
  share: (query) => askJson("share", query),
  download: async (format, query) => new Blob([await ask(format, query)], { type: TYPES[format] }),
};
const page = start(transport, { loadPlotly: () => loadScript(notebook.plotly) });
mountEmbedding(page, parent);
page.load(notebook.link());
