// What the camera must show of bodies, an event or a query.
import { boxOfPieces } from "./body.js";
import { boxCenter, boxCorners, boxOfPoint, boxRadius, joinBoxes, nearestInBox } from "./maths.js";
import { subjectsOf } from "./sights.js";

const SMALLEST_SEEN_IN_PIXELS = 3;
const MARGIN = 2.5;

export function boxOfBody(body, frame) {
  const { box, center } = body.placeAt(frame);
  return box ?? boxOfPoint(center);
}

/** Of a level or a wall that goes with a small body, only the nearest point. */
export function boxOfBodies(bodies, frame) {
  const small = subjectsOf(bodies, frame);
  const box = joinBoxes(small.map((body) => boxOfBody(body, frame)));
  const large = bodies.filter((body) => !small.includes(body)).flatMap((body) => body.placeAt(frame).box ?? []);
  return box && joinBoxes([box, ...large.map((other) => boxOfPoint(nearestInBox(other, boxCenter(box))))]);
}

/** Null for a row that has no place. */
export function boxOfEvent({ bodies, point, frame }) {
  return joinBoxes([boxOfBodies(bodies, frame), point && boxOfPoint(point)].filter(Boolean));
}

export function boxOfQuery(query) {
  const points = [query.start, query.stop, ...(query.hasHitPoints ? query.hits.map((hit) => hit.point) : [])];
  const subjects = [0, 1].flatMap((share) => boxOfPieces(query.piecesAt(share)) ?? []);
  return joinBoxes([...points.map(boxOfPoint), ...subjects]);
}

/** Puts a box in the middle, and changes the distance only if it is too large or too small from there. */
export function centerOn(camera, box) {
  const pixels = boxRadius(box) * camera.pixelsPerUnit(camera.distance);
  const isTiny = pixels > 0 && pixels < SMALLEST_SEEN_IN_PIXELS;
  camera.target = boxCenter(box);
  camera.distance = isTiny
    ? camera.distanceToShow(box, 4 * MARGIN)
    : Math.max(camera.distance, camera.distanceToShow(box, 1.3));
  camera.refresh();
}

export function bringIntoView(camera, box) {
  camera.refresh();
  const pixels = boxRadius(box) * camera.pixelsPerUnit(camera.depthOf(boxCenter(box)));
  const isSeen = boxCorners(box).every((corner) => camera.sees(corner)) && !(pixels > 0 && pixels < 1);
  if (!isSeen) centerOn(camera, box);
}

/** The marked bodies, or else all that are shown. */
export function fitView({ replay, marked, world, frame }, camera) {
  if (marked.length > 0) return camera.fit(boxOfBodies(marked, frame), MARGIN);
  const placed = world.bodies.map((body) => body.placeAt(frame)).filter(({ look }) => !look.type.isHidden);
  const { min, max } = replay.stage;
  const stage = { min: replay.carry(min, 0, frame), max: replay.carry(max, 0, frame) };
  camera.fit(joinBoxes(placed.flatMap(({ box }) => box ?? [])) ?? stage, 1.15);
}
