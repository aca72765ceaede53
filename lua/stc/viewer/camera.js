// A camera that orbits a target.
import { addScaled, boxCenter, boxCorners, boxRadius, clamp, cross, dot, sub, unit } from "./maths.js";

export const FOCAL_LENGTH = 2.8;
export const NEAR_SHARE = 1 / 40;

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

  /** How near to a box's centre it can stand and show all its corners. */
  distanceToShow(box, margin) {
    const distances = boxCorners(box).map((corner) => {
      const offset = sub(corner, boxCenter(box));
      const across = (Math.abs(dot(offset, this.right)) * this.height) / this.width;
      const needed = Math.max(across, Math.abs(dot(offset, this.up))) * FOCAL_LENGTH * margin;
      return Math.max(needed, boxRadius(box) / 4) + dot(offset, this.back);
    });
    return Math.max(...distances);
  }

  fit(box, margin) {
    this.refresh();
    this.target = boxCenter(box);
    this.distance = this.distanceToShow(box, margin) || this.distance;
    this.refresh();
  }

  sees(point) {
    const at = this.project(point);
    return at !== null && at[0] >= 0 && at[0] <= this.width && at[1] >= 0 && at[1] <= this.height;
  }

  depthOf(point) {
    return dot(sub(this.eye, point), this.back);
  }

  pixelsPerUnit(depth) {
    return (FOCAL_LENGTH * this.height) / 2 / depth;
  }

  /** [x, y, depth] in CSS pixels, or null behind the eye. */
  project(point) {
    const offset = sub(point, this.eye);
    const depth = this.depthOf(point);
    if (depth < (this.distance * NEAR_SHARE) / 2) return null;
    const zoom = this.pixelsPerUnit(depth);
    return [this.width / 2 + dot(offset, this.right) * zoom, this.height / 2 - dot(offset, this.up) * zoom, depth];
  }

  /** Both ends of the part of a line that is before the eye, or neither. */
  projectLine(from, to) {
    const near = this.distance * NEAR_SHARE;
    const [first, last] = [this.depthOf(from), this.depthOf(to)];
    if (Math.max(first, last) <= near) return [];
    const cut = addScaled(from, sub(to, from), (near - first) / (last - first));
    return [this.project(first < near ? cut : from), this.project(last < near ? cut : to)];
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
