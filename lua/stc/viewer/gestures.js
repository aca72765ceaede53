// The mouse and touch gestures that move the camera.
import { clamp } from "./maths.js";

const CLICK_SLACK = 4;

export function attachGestures(element, camera, { onMove, onClick }) {
  const pointers = new Map();
  let travelled = 0;
  element.addEventListener("contextmenu", (event) => event.preventDefault());
  element.addEventListener("pointerdown", (event) => {
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    travelled = pointers.size > 1 || event.button !== 0 ? Infinity : 0;
  });
  element.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    const [dx, dy] = [event.clientX - last.clientX, event.clientY - last.clientY];
    travelled += Math.hypot(dx, dy);
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) {
      const spread = (finger) => Math.hypot(finger.clientX - other.clientX, finger.clientY - other.clientY) + 1;
      camera.zoom(spread(last) / spread(event));
      camera.pan(dx / 2, dy / 2);
    } else if (event.shiftKey || event.buttons > 1) camera.pan(dx, dy);
    else camera.orbit(dx, dy);
    onMove();
  });
  element.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travelled < CLICK_SLACK) onClick(event);
  });
  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  const onWheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 30;
    camera.zoom(Math.exp(clamp(pixels, -300, 300) * 0.0015));
    onMove();
  };
  element.addEventListener("wheel", onWheel, { passive: false });
}
