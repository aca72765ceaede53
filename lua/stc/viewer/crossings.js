// Where a line passes through what is drawn.
import { cross, dot, joinBoxes, mapBox, mapPoint, pointAt, sub } from "./maths.js";

const TRIANGLES_IN_LEAF = 16;
const SEAM = 1e-9;

/** Boxes round runs of triangles, which mostly lie near each other. */
function buildTree(geometry, first, end) {
  if (end - first > TRIANGLES_IN_LEAF) {
    const middle = (first + end) >> 1;
    const children = [buildTree(geometry, first, middle), buildTree(geometry, middle, end)];
    return { children, box: joinBoxes(children.map((child) => child.box)) };
  }
  const box = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
  for (let i = 3 * first; i < 3 * end; i++) {
    for (let k = 0; k < 3; k++) {
      const value = geometry.positions[3 * geometry.triangles[i] + k];
      box.min[k] = Math.min(box.min[k], value);
      box.max[k] = Math.max(box.max[k], value);
    }
  }
  return { first, end, box };
}

export function meetsBox({ from, way }, limit, box) {
  let [enter, leave] = [0, limit];
  for (let k = 0; k < 3; k++) {
    const slack = SEAM * (1 + Math.abs(box.min[k]) + Math.abs(box.max[k]));
    const [a, b] = [(box.min[k] - slack - from[k]) / way[k], (box.max[k] + slack - from[k]) / way[k]];
    [enter, leave] = [Math.max(enter, Math.min(a, b)), Math.min(leave, Math.max(a, b))];
  }
  return enter <= leave;
}

function crossTriangle({ from, way }, [a, b, c]) {
  const [ab, ac, offset] = [sub(b, a), sub(c, a), sub(from, a)];
  const [p, q] = [cross(way, ac), cross(offset, ab)];
  const [u, v, along] = [dot(offset, p), dot(way, q), dot(ac, q)].map((value) => value / dot(ab, p));
  return u >= -SEAM && v >= -SEAM && u + v <= 1 + SEAM ? along : Infinity;
}

function crossPiece(piece, line, limit) {
  const { geometry, plane } = piece;
  if (plane) return [dot(plane.normal, sub(plane.point, line.from)) / dot(plane.normal, line.way)];
  if (!meetsBox(line, limit, mapBox(piece, geometry.box))) return [];
  geometry.tree ??= buildTree(geometry, 0, geometry.triangles.length / 3);
  const [found, nodes] = [[], [geometry.tree]];
  for (const { box, children, first, end } of nodes) {
    if (!meetsBox(line, limit, mapBox(piece, box))) continue;
    if (children) nodes.push(...children);
    for (let i = first; i < end; i++) {
      const corners = pointAt(geometry.triangles, i).map((index) =>
        mapPoint(piece, pointAt(geometry.positions, index)),
      );
      found.push(crossTriangle(line, corners));
    }
  }
  return found;
}

/** How many times its `way` a line goes to each crossing, short of `limit`; in no order. */
export const crossingsOf = (pieces, line, limit = Infinity) =>
  pieces.flatMap((piece) => crossPiece(piece, line, limit)).filter((along) => along > 0 && along < limit);
