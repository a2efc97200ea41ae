// A figure inside someone else's page leaves that page its scrolling and its keys.

export const isGuest = parent !== self;
// A slide clicker sends these. reveal.js takes them from an iframe as messages.
const PAGING = { PageDown: 34, PageUp: 33 };
const NEEDS_KEYS = "select, textarea, input:not([type=range], [type=checkbox], [type=radio])";

export function behaveAsGuest(scene) {
  // A finger that sets off up or down scrolls the page. One that sets off sideways turns the scene.
  scene.style.touchAction = "pan-y";

  // The whole explorer keeps the keys, since it has shortcuts of its own.
  document.addEventListener("pointerup", ({ target }) => {
    if (!document.querySelector(".embedded, .offline") || target.closest?.(NEEDS_KEYS)) return;
    setTimeout(() => parent.focus());
  });

  addEventListener("keydown", (event) => {
    if (!(event.key in PAGING) || event.defaultPrevented) return;
    if (event.target.closest?.(`${NEEDS_KEYS}, dialog`)) return;
    if (event.target.type === "range") event.preventDefault();
    parent.postMessage(JSON.stringify({ method: "triggerKey", args: [PAGING[event.key]] }), "*");
  });
}
