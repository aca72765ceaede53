// Vectors are arrays of three numbers. An affine map is { basis, origin }, whose basis holds three columns.

export const ORIGIN = [0, 0, 0];
export const AXES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const sub = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const times = (a, k) => [a[0] * k, a[1] * k, a[2] * k];
export const addScaled = (a, b, k) => [a[0] + b[0] * k, a[1] + b[1] * k, a[2] + b[2] * k];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
export const norm = (a) => Math.sqrt(dot(a, a));
export const unit = (a) => times(a, 1 / (norm(a) || 1));
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
export const pointAt = (list, index) => [list[3 * index], list[3 * index + 1], list[3 * index + 2]];

/** Two unit vectors at right angles to each other and to a unit normal. */
export function tangents(normal) {
  const first = unit(cross(normal, Math.abs(normal[2]) < 0.9 ? AXES[2] : AXES[0]));
  return [first, cross(first, normal)];
}

export function rotationBasis([x, y, z, w]) {
  const k = 2 / (x * x + y * y + z * z + w * w);
  return [
    [1 - k * (y * y + z * z), k * (x * y + z * w), k * (x * z - y * w)],
    [k * (x * y - z * w), 1 - k * (x * x + z * z), k * (y * z + x * w)],
    [k * (x * z + y * w), k * (y * z - x * w), 1 - k * (x * x + y * y)],
  ];
}

export const mapVector = (basis, v) => addScaled(addScaled(times(basis[0], v[0]), basis[1], v[1]), basis[2], v[2]);
export const mapPoint = (map, p) => add(map.origin, mapVector(map.basis, p));
export const mapBasis = (basis, columns) => columns.map((column) => mapVector(basis, column));

/** How far the box spanned by three half edges reaches along a direction. */
export const reach = (edges, way) =>
  Math.abs(dot(edges[0], way)) + Math.abs(dot(edges[1], way)) + Math.abs(dot(edges[2], way));

export const boxCenter = (box) => times(add(box.min, box.max), 0.5);
export const boxRadius = (box) => norm(sub(box.max, box.min)) / 2;
export const boxAround = (center, half) => ({ min: sub(center, half), max: add(center, half) });

export const boxOfPoint = (point) => ({ min: point, max: point });
export const boxHalf = (box) => times(sub(box.max, box.min), 0.5);
export const boxCorners = (box) =>
  Array.from({ length: 8 }, (_, i) => [0, 1, 2].map((k) => ((i >> k) & 1 ? box.max : box.min)[k]));
export const nearestInBox = (box, point) => point.map((value, k) => clamp(value, box.min[k], box.max[k]));
export const scaledAxes = (axes, sizes) => axes.map((axis, k) => times(axis, sizes[k]));

/** The box round a box's image. */
export function mapBox(map, box) {
  const halfEdges = scaledAxes(map.basis, boxHalf(box));
  const half = AXES.map((axis) => reach(halfEdges, axis));
  return boxAround(mapPoint(map, boxCenter(box)), half);
}

/** The box round some boxes, or null if there are none. */
export function joinBoxes(boxes) {
  if (boxes.length === 0) return null;
  return boxes.reduce((a, b) => ({
    min: a.min.map((value, k) => Math.min(value, b.min[k])),
    max: a.max.map((value, k) => Math.max(value, b.max[k])),
  }));
}

/** The index of the last item of a list in order of frames that is not after `frame`, or -1. */
export function lastAt(list, frame, frameOf = (item) => item.frame) {
  let low = 0;
  let high = list.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (frameOf(list[middle]) <= frame) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export const itemsAt = (list, frame) => list.slice(lastAt(list, frame - 1) + 1, lastAt(list, frame) + 1);
export const leastBy = (list, measure) =>
  list.reduce((best, item) => (measure(item) < measure(best) ? item : best), list[0]);
