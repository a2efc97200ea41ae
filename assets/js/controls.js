// Menus, boxes and buttons. Each one's name is a key of the link.

import { on } from "./dom.js";
import { clearsOf, isUsable } from "./sliders.js";

/** `open(query)` loads another link. */
export function mountControls(explorer, open) {
  const named = ":is(#source, main) [name]:not([type=range], #room-card *)";

  on("change", named, (control) => {
    const { name, type, value, checked } = control;
    delete control.dataset.editing;
    if (name === "data") return open({ data: value, ...kept(explorer.link, ["view", "camera"]) });
    let chosen = value;
    if ("flag" in control.dataset) chosen = Number(checked);
    else if (type === "checkbox") chosen = toggled(explorer.link.getAll(name), value, checked);
    else if ("adds" in control.dataset) chosen = toggled(explorer.link.getAll(name), value, true);
    else if (value === "") chosen = null;
    // A number that cannot be used must not cost the user the one that they had.
    if (type === "number" && !isUsable(control)) return control.reportValidity();
    const changes = { ...clearsOf(control), [name]: chosen };
    if (name === "y") changes.x = toggled(explorer.link.getAll("x"), value, false);
    explorer.change(changes);
  });

  on("input", "main [type=number]", (box) => box.dataset.editing = "");
  on("focusout", "main [type=number]", (box) => isUsable(box) || explorer.settle(0));
  on("click", "[data-set]", (button) => explorer.change(JSON.parse(button.dataset.set)));
  on("click", "#reset", () => open(kept(explorer.link, ["data", "sheet"])));
  on("click", "#panel svg", (svg, event) => {
    const row = rowAt(svg, event);
    if (row) select(explorer, row);
  });
}

export function select(explorer, row) {
  if (row === Number(explorer.link.get("select"))) return;
  explorer.change({ select: row || null, "move.": null, page: null });
}

export function isEditing(control) {
  return control === document.activeElement && "editing" in control.dataset;
}

export function kept(link, keys) {
  return Object.fromEntries(keys.filter((key) => link.has(key)).map((key) => [key, link.get(key)]));
}

/** An empty value tells the server that none is chosen, as against not yet chosen. */
function toggled(values, value, checked) {
  const rest = values.filter((other) => other && other !== value);
  if (checked) rest.push(value);
  return rest.length ? rest : "";
}

function rowAt(svg, { clientX, clientY }) {
  const path = svg.querySelector("[data-rows]");
  if (!path) return 0;
  const { a, d, e, f } = svg.getScreenCTM(), wide = "wide" in path.dataset;
  const distances = [...path.getAttribute("d").matchAll(/M(\S+) (\S+?)h/g)].map(([, x, y]) =>
    Math.hypot(wide ? 0 : a * x + e - clientX, d * y + f - clientY)
  );
  const least = Math.min(...distances);
  return least < 20 ? Number(path.dataset.rows.split(",")[distances.indexOf(least)]) : 0;
}
