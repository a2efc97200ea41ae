// The address bar and the browser's history, which follow the explorer's link.

const ADDRESS_MS = 200;

/** Commas and colons are legal in a query, and easier to read than their escapes. */
export function written(link) {
  return String(link).replaceAll("%2C", ",").replaceAll("%3A", ":");
}

/** `load(link)` is called for the address that the page opened at, and on Back and Forward. */
export function mountAddress(explorer, load) {
  let timer;

  function write() {
    clearTimeout(timer);
    const query = `?${written(explorer.link)}`;
    if (query !== location.search) history.replaceState(null, "", query);
  }

  explorer.addEventListener("controls", write);
  // Browsers limit how often the address may be written.
  explorer.addEventListener("link", () => {
    clearTimeout(timer);
    timer = setTimeout(write, ADDRESS_MS);
  });
  explorer.addEventListener("jump", ({ detail: { remembered } }) => {
    if (!remembered) return;
    write();
    history.pushState(null, "", location.search);
  });

  function follow() {
    clearTimeout(timer);
    load(new URLSearchParams(location.search));
  }

  addEventListener("popstate", follow);
  follow();
}
