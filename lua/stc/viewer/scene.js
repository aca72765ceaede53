// Decides what is drawn and in which style, for either renderer. An item is a piece with a style and maybe a body.
import { GRID_CELLS, UNIT } from "./geometry.js";
import {
  AXES,
  addScaled,
  boxCenter,
  boxRadius,
  cross,
  dot,
  mapPoint,
  norm,
  pointAt,
  sub,
  tangents,
  times,
  unit,
} from "./maths.js";

export const SUNLIGHT = unit([-0.45, 1, 0.5]);
export const TOUCH_COLOR = [1, 0.86, 0.3];
const WHITE = [1, 1, 1];
const GROUND_STYLE = { fill: [0.2, 0.24, 0.33, 0.5], edge: [0.55, 0.63, 0.8, 0.11], glow: [0, 0, 0, 0] };
const SMALLEST_RADIUS_IN_PIXELS = 2.5;
const FINE_FROM_DOTS = 10;

const blend = (from, to, share) => addScaled(from, sub(to, from), share);

function bodyStyle(body, look, piece, view) {
  const { color } = look.type;
  const isMarked = view.marked.includes(body);
  const isTouching = view.world.touching.has(body);
  const isGhost = look.state === "disabled" || look.state === "hidden" || !body.isPresent(view.frame);
  const accent = isMarked ? WHITE : TOUCH_COLOR;
  const isLit = isMarked || isTouching;
  if (piece.plane) {
    const edge = isLit ? [...blend(color, accent, 0.6), 0.24] : [...color, 0.2];
    return { fill: [...color, isGhost ? 0.04 : piece.plane.solid ? 0.3 : 0.2], edge, glow: GROUND_STYLE.glow };
  }
  const isSeeThrough = view.isXray || body.isVolume || piece.isBounds;
  // Something nearly always touches a level, which would drown the rest if it shone as brightly.
  const strength = piece.geometry.isSurface ? 0.3 : 1;
  return {
    fill: [...color, isGhost ? 0.06 : isSeeThrough ? 0.13 : 1],
    edge: isLit ? [...accent, strength] : [...blend(color, WHITE, 0.45), (isGhost ? 0.25 : 0.45) * strength],
    glow: [...accent, isLit ? strength ** 2 : 0],
  };
}

/** The side of a grid cell: a round number that suits the view. */
export function gridCell(camera) {
  const wanted = camera.distance / 55;
  const power = 10 ** Math.floor(Math.log10(wanted));
  return [1, 2, 5, 10].map((step) => step * power).find((cell) => cell >= wanted);
}

/** The patch of an endless plane that is near the camera's target. */
function gridPiece({ normal, point }, camera) {
  const cell = gridCell(camera);
  const sides = tangents(normal);
  let origin = times(normal, dot(normal, point));
  for (const side of sides)
    origin = addScaled(origin, side, Math.round(dot(camera.target, side) / (5 * cell)) * 5 * cell);
  const [u, v] = sides.map((side) => times(side, (cell * GRID_CELLS) / 2));
  return { geometry: UNIT.grid, origin, basis: [u, normal, v] };
}

function planeKey({ normal, point }) {
  const sign = Math.sign(normal.find((value) => Math.abs(value) > 0.1));
  return String([...normal, dot(normal, point)].map((value) => Math.round(value * sign * 1e4) + 0));
}

/** A small body is drawn with fewer sides, and one too small to see as a dot. */
function visiblePieces({ pieces, box }, camera) {
  if (!box || pieces.some((piece) => piece.plane)) return pieces;
  const origin = boxCenter(box);
  const radius = SMALLEST_RADIUS_IN_PIXELS / camera.pixelsPerUnit(norm(sub(origin, camera.eye)));
  if (boxRadius(box) >= FINE_FROM_DOTS * radius) return pieces;
  const coarsen = (piece) => ({ ...piece, geometry: piece.geometry.coarse ?? piece.geometry });
  if (boxRadius(box) >= radius) return pieces.map(coarsen);
  return [{ geometry: UNIT.dot, origin, basis: AXES.map((axis) => times(axis, radius)) }];
}

export function buildScene(replay, view, camera) {
  const items = [];
  // Levels often repeat one floor plane in every tile.
  const planes = new Map();
  for (const body of new Set([...view.world.bodies, ...view.marked])) {
    const placed = body.placeAt(view.frame);
    if (placed.look.type.isHidden) continue;
    for (const piece of visiblePieces(placed, camera)) {
      const item = { piece, body, style: bodyStyle(body, placed.look, piece, view) };
      if (!piece.plane) items.push(item);
      else if (!planes.has(planeKey(piece.plane)) || view.world.touching.has(body) || view.marked.includes(body)) {
        planes.set(planeKey(piece.plane), { ...item, piece: gridPiece(piece.plane, camera) });
      }
    }
  }
  const { min, max } = replay.stage;
  const isNearZero = min[1] - boxRadius(replay.stage) <= 0 && max[1] >= 0 && min[1] > -0.01;
  const ground = { normal: AXES[1], point: [0, isNearZero ? 0 : min[1], 0] };
  const hasFloor = [...planes.values()].some(({ piece }) => Math.abs(piece.basis[1][1]) > 0.99);
  if (view.hasGrid && !hasFloor) items.push({ piece: gridPiece(ground, camera), style: GROUND_STYLE });
  return [...items, ...planes.values()];
}

export function worldCorners(piece) {
  const { positions } = piece.geometry;
  return Array.from({ length: positions.length / 3 }, (_, i) => mapPoint(piece, pointAt(positions, i)));
}

function distanceToTriangle({ from, way }, a, b, c) {
  const [ab, ac, offset] = [sub(b, a), sub(c, a), sub(from, a)];
  const [p, q] = [cross(way, ac), cross(offset, ab)];
  const [u, v, distance] = [dot(offset, p), dot(way, q), dot(ac, q)].map((value) => value / dot(ab, p));
  return u >= 0 && v >= 0 && u + v <= 1 && distance > 0 ? distance : Infinity;
}

/** The body that a ray meets first, or undefined. Solid bodies win over see-through ones, and planes are passed. */
export function pickBody(items, ray) {
  const nearest = [{ distance: Infinity }, { distance: Infinity }];
  for (const { piece, body, style } of items) {
    if (piece.geometry.isGrid) continue;
    const { box } = body.placed;
    if (piece.geometry !== UNIT.dot && norm(cross(sub(boxCenter(box), ray.from), ray.way)) > boxRadius(box)) continue;
    const best = nearest[style.fill[3] === 1 ? 0 : 1];
    const corners = worldCorners(piece);
    const { triangles } = piece.geometry;
    for (let i = 0; i < triangles.length; i += 3) {
      const distance = distanceToTriangle(ray, ...pointAt(triangles, i / 3).map((index) => corners[index]));
      if (distance < best.distance) Object.assign(best, { distance, body });
    }
  }
  return nearest[0].body ?? nearest[1].body;
}
