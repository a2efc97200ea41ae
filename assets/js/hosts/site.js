// A built site: the explorer with its engine in a worker, and the visitor's files in the browser.

import { mountAddress, OF_THE_PAGE } from "../explorer/address.js";
import { byId, element } from "../explorer/dom.js";
import { start } from "../explorer/start.js";
import { watchSight } from "../scene/sight.js";
import { Files } from "./site/files.js";
import { loadPlotly, SITE } from "./site/parts.js";
import { Python } from "./site/python.js";
import { inBrowser } from "./site/transport.js";

// A page of many figures would otherwise keep a Python for each one that was scrolled past.
const REST_MS = 20_000;

// A figure's link comes after a #, so that all the figures on a page are one download.
// So does the link of a file to which a learning platform has given a query of its own.
const keys = [...new URLSearchParams(location.search).keys()];
const isOurs = (key) => SITE.keys.includes(key.replace(/\..*/s, "."));
const onPlatform = SITE.oneFile && keys.length > 0 && !keys.some(isOurs);
const mark = onPlatform || location.hash.includes("=") ? "#" : "?";
const locate = (query, after = "?") => `${location.href.replace(/[?#].*/s, "")}${after}${query}`;

const files = new Files(), python = new Python(files);
const page = start(inBrowser(python, files, locate), { loadPlotly });
page.python = python;

const bar = element("progress"), label = element("label", { id: "starting" }, "", bar);
python.addEventListener("progress", ({ detail: { share, doing } }) => {
  [label.firstChild.data, bar.value] = [`${doing}… `, share];
  byId("figure").append(label);
});
python.addEventListener("started", () => label.remove());

mountAddress(page.explorer, (link) => {
  const isBare = [...link.keys()].every((key) => OF_THE_PAGE.includes(key));
  page.load(isBare ? `${SITE.opening}&${link}` : link);
}, mark);

let resting;
watchSight(byId("page"), (seen) => {
  clearInterval(resting);
  if (!seen) resting = setInterval(() => python.rest(), REST_MS);
  else python.start().catch(() => page.explorer.settle(0));
});

// The first frame was made without the visitor's own files in its menu.
files.titles().then((titles) => Object.keys(titles).length && page.explorer.settle(0));
