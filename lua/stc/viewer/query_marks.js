// Draws a query's line, and the points and normals of what it hit.
import { addScaled } from "./maths.js";
import { queryColor } from "./styles.js";

const OUTLINE_COLOR = [0.05, 0.06, 0.09];
const NORMAL_IN_PIXELS = 18;
const [DASHES, DOTS] = [
  [5, 5],
  [1.5, 4],
];

function drawHit(pen, { point, normal }) {
  const size = NORMAL_IN_PIXELS / pen.camera.pixelsPerUnit(pen.camera.depthOf(point));
  pen.circle(point, 3.5, "fill");
  if (size > 0) pen.line(point, addScaled(point, normal, size));
}

function drawReach(pen, center, reach) {
  const pixels = reach * pen.camera.pixelsPerUnit(pen.camera.depthOf(center));
  if (pixels > 0) pen.circle(center, pixels, "stroke");
}

function traceQuery(pen, query, isChosen, color, width) {
  const { start, stop, end, frame } = query;
  pen.use(color, 0.55, width);
  // What was asked for, and not reached.
  if (query.isCast || query.isMove) pen.line(query.isMove ? start : stop, end, DASHES);
  if (query.name === "nearest" && isChosen) drawReach(pen, start, query.figure);
  pen.use(color, query.isCast || query.isMove || isChosen ? 1 : 0.6, width);
  pen.circle(start, 3, "stroke");
  if (query.isCast || query.isMove) pen.arrow(start, stop);
  for (const hit of query.hits) {
    if (query.name === "nearest") pen.line(start, hit.point, DOTS);
    if (query.hasHitPoints) drawHit(pen, hit);
    else pen.line(start, hit.body.placeAt(frame).center, DOTS);
  }
}

/** A dark outline keeps it apart from a body of its own colour. */
export function drawQuery(pen, query, isChosen) {
  const width = isChosen ? 3 : 1.5;
  traceQuery(pen, query, isChosen, OUTLINE_COLOR, width + 2);
  traceQuery(pen, query, isChosen, queryColor(query), width);
}
