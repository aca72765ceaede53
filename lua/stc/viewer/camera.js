// A camera that orbits a target, and the mouse and touch gestures that move it.
import { addScaled, boxCenter, boxRadius, clamp, cross, dot, sub, unit } from "./maths.js";

export const FOCAL_LENGTH = 2.8;
const CLICK_SLACK = 4;

export class Camera {
  target = [0, 0, 0];
  distance = 10;
  yaw = 0.5;
  pitch = 0.62;
  width = 1;
  height = 1;

  /** Brings the eye and the axes up to date. */
  refresh() {
    const level = Math.cos(this.pitch);
    this.back = [level * Math.sin(this.yaw), Math.sin(this.pitch), level * Math.cos(this.yaw)];
    this.right = [Math.cos(this.yaw), 0, -Math.sin(this.yaw)];
    this.up = cross(this.back, this.right);
    this.eye = addScaled(this.target, this.back, this.distance);
  }

  /** Stands as near to a box as shows all its corners. */
  fit(box, margin) {
    this.target = boxCenter(box);
    this.refresh();
    this.distance = boxRadius(box) > 0 ? 0 : 1;
    for (let i = 0; i < 8; i++) {
      const corner = sub(
        [0, 1, 2].map((k) => ((i >> k) & 1 ? box.max : box.min)[k]),
        this.target,
      );
      const across = (Math.abs(dot(corner, this.right)) * this.height) / this.width;
      const needed = Math.max(across, Math.abs(dot(corner, this.up))) * FOCAL_LENGTH * margin;
      this.distance = Math.max(this.distance, needed + dot(corner, this.back));
    }
  }

  pixelsPerUnit(depth) {
    return (FOCAL_LENGTH * this.height) / 2 / depth;
  }

  /** [x, y, depth] in CSS pixels, or null behind the eye. */
  project(point) {
    const offset = sub(point, this.eye);
    const depth = -dot(offset, this.back);
    if (depth < this.distance / 100) return null;
    const zoom = this.pixelsPerUnit(depth);
    return [this.width / 2 + dot(offset, this.right) * zoom, this.height / 2 - dot(offset, this.up) * zoom, depth];
  }

  /** From a point on the target's plane, as pixels from the middle of the view, to the world. */
  unproject(x, y) {
    const size = 1 / this.pixelsPerUnit(this.distance);
    return addScaled(addScaled(this.target, this.right, x * size), this.up, -y * size);
  }

  rayThrough(x, y) {
    return { from: this.eye, way: unit(sub(this.unproject(x - this.width / 2, y - this.height / 2), this.eye)) };
  }

  orbit(dx, dy) {
    this.yaw -= dx * 0.006;
    this.pitch = clamp(this.pitch + dy * 0.006, -Math.PI / 2, Math.PI / 2);
  }

  pan(dx, dy) {
    this.target = this.unproject(-dx, -dy);
  }

  zoom(factor) {
    this.distance = clamp(this.distance * factor, 1e-4, 1e8);
  }
}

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
    if (pointers.delete(event.pointerId) && travelled < CLICK_SLACK) onClick(event.offsetX, event.offsetY);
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
