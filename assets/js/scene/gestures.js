// Mouse, touch and keys on the scene: turning, zooming, clicking and carrying a point.

import { behaveAsGuest, isGuest } from "./guest.js";

const DEGREES_PER_PIXEL = 0.4;
const CLICK_PIXELS = 5;
const TURNS = {
  ArrowLeft: [5, 0],
  ArrowRight: [-5, 0],
  ArrowUp: [0, -5],
  ArrowDown: [0, 5],
  "+": [0, 0, 1.1],
  "=": [0, 0, 1.1],
  "-": [0, 0, 1 / 1.1],
};

/** `grab(place)` may return a function, which then gets the drag instead of the camera. */
export function listen(element, { turn, hover, click, grab }) {
  if (isGuest) behaveAsGuest(element);
  const pointers = new Map();
  let press = null;
  const place = ({ clientX, clientY }) => {
    const { left, top } = element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  };
  const spread = () => {
    const [[x0, y0], [x1, y1]] = pointers.values();
    return Math.hypot(x1 - x0, y1 - y0) || 1;
  };

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    const start = place(event);
    pointers.set(event.pointerId, start);
    press = pointers.size === 1 ? { start, carry: grab(start) } : { start, moved: true };
  });

  element.addEventListener("pointermove", (event) => {
    const [x, y] = place(event), before = pointers.get(event.pointerId);
    if (!before) return hover([x, y]);
    const [dx, dy] = [x - press.start[0], y - press.start[1]];
    press.moved ||= Math.hypot(dx, dy) > CLICK_PIXELS;
    if (!press.moved) return;
    hover(null);
    const apart = pointers.size > 1 && spread();
    pointers.set(event.pointerId, [x, y]);
    if (apart) turn(0, 0, spread() / apart);
    else if (press.carry) press.carry(dx, dy);
    else turn((before[0] - x) * DEGREES_PER_PIXEL, (y - before[1]) * DEGREES_PER_PIXEL);
  });

  element.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && !press.moved) click(place(event), event.pointerType);
  });
  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  element.addEventListener("pointerleave", (e) => e.pointerType === "mouse" && hover(null));

  element.addEventListener("wheel", (event) => {
    // A pinch on a touchpad comes as a wheel with Ctrl.
    if (isGuest && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    turn(0, 0, Math.exp(-Math.max(-100, Math.min(event.deltaY, 100)) / 800));
  }, { passive: false });

  element.addEventListener("keydown", (event) => {
    if (!(event.key in TURNS) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    turn(...TURNS[event.key]);
  });
}
