// The patches that stand for endless planes, and the ground's grid.
import { GRID_CELLS, UNIT } from "./geometry.js";
import { AXES, addScaled, boxRadius, dot, tangents, times } from "./maths.js";

/** The side of a grid cell: a round number that suits the view. */
export function gridCell(camera) {
  const wanted = camera.distance / 55;
  const power = 10 ** Math.floor(Math.log10(wanted));
  return [1, 2, 5, 10].map((step) => step * power).find((cell) => cell >= wanted);
}

/** The patch of an endless plane that is near the camera's target. */
export function gridPiece({ normal, point }, camera) {
  const cell = gridCell(camera);
  const sides = tangents(normal);
  let origin = times(normal, dot(normal, point));
  for (const side of sides)
    origin = addScaled(origin, side, Math.round(dot(camera.target, side) / (5 * cell)) * 5 * cell);
  const [u, v] = sides.map((side) => times(side, (cell * GRID_CELLS) / 2));
  return { geometry: UNIT.grid, origin, basis: [u, normal, v] };
}

/** The same for all planes that lie in one place. */
export function planeKey({ normal, point }) {
  const sign = Math.sign(normal.find((value) => Math.abs(value) > 0.1));
  return String([...normal, dot(normal, point)].map((value) => Math.round(value * sign * 1e4) + 0));
}

export function groundPlane(replay, frame) {
  const { min, max } = replay.stage;
  const isNearZero = min[1] - boxRadius(replay.stage) <= 0 && max[1] >= 0 && min[1] > -0.01;
  return { normal: AXES[1], point: replay.carry([0, isNearZero ? 0 : min[1], 0], 0, frame) };
}
