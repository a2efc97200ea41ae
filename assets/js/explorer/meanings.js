// A technical term explains itself on hover, focus or tap.

import { element, on } from "./dom.js";

const MARGIN = 8;

export function mountMeanings() {
  const tip = document.body.appendChild(element("div", { id: "meaning", hidden: true }));
  tip.setAttribute("role", "tooltip");
  let term = null;

  function show(wanted) {
    term?.removeAttribute("aria-describedby");
    term = wanted;
    tip.hidden = !term;
    if (!term) return;
    tip.textContent = term.dataset.meaning;
    term.setAttribute("aria-describedby", tip.id);
    const { left, top, bottom } = term.getBoundingClientRect();
    const { clientWidth, clientHeight } = document.documentElement;
    const x = Math.max(MARGIN, Math.min(left, clientWidth - tip.offsetWidth - MARGIN));
    const fitsBelow = bottom + tip.offsetHeight + MARGIN < clientHeight;
    tip.style.translate = `${x}px ${fitsBelow ? bottom + 4 : top - tip.offsetHeight - 4}px`;
  }

  for (const type of ["pointerover", "focusin", "click"]) {
    document.addEventListener(type, ({ target }) => {
      const wanted = target.closest?.(".term") ?? null;
      if (target !== tip && wanted !== term) show(wanted);
    });
  }
  on("keydown", "body", (_, { key }) => key === "Escape" && show(null));
  // Focusing a term can scroll to it.
  document.addEventListener(
    "scroll",
    () => show(term === document.activeElement ? term : null),
    true,
  );
}
