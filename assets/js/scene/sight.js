// Whether a figure can be seen in the page around it.

/** A slide deck keeps the slides beside this one in place, but marks them as hidden. */
function holders() {
  const found = [];
  try {
    // An iframe from another origin is not told where it is.
    for (let node = origin === parent.origin && frameElement; node; node = node.parentElement) {
      found.push(node);
    }
  } catch {
    return [];
  }
  return found;
}

/** Calls `sighted` with true or false, at the start and whenever that may have changed. */
export function watchSight(element, sighted) {
  const around = holders();
  let inWindow = false;
  const report = () => sighted(inWindow && !around.some((holder) => holder.hidden));
  new IntersectionObserver((entries) => {
    inWindow = entries.at(-1).isIntersecting;
    report();
  }).observe(element);
  const marks = new MutationObserver(report);
  for (const holder of around) marks.observe(holder, { attributeFilter: ["hidden"] });
}
