// Finds the box round the action, without the few bodies that are far from all the others. It is as in frame 0.
import { boxCenter, boxRadius, joinBoxes, norm, sub } from "./maths.js";

const quantile = (values, share) => Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))];

function sampleBoxes(replay, body) {
  const { moves } = body;
  return [0, 0.5, 1].flatMap((share) => {
    const frame = moves[Math.floor(share * (moves.length - 1))];
    const box = body.nearestPresence(0) < Infinity && body.placeAt(frame).box;
    return box ? [{ min: replay.carry(box.min, frame, 0), max: replay.carry(box.max, frame, 0) }] : [];
  });
}

export function findStage(replay) {
  const boxes = replay.bodies.flatMap((body) => sampleBoxes(replay, body));
  if (boxes.length === 0) return { min: [-5, 0, -5], max: [5, 1, 5] };
  const centers = boxes.map(boxCenter);
  const along = (k) => centers.map((center) => center[k]);
  const middle = [0, 1, 2].map((k) => quantile(along(k), 0.5));
  const distances = centers.map((center) => norm(sub(center, middle)));
  const reaches = distances.map((distance, i) => distance + boxRadius(boxes[i]));
  const limit = (boxes.length < 12 ? 100 : 6) * quantile(reaches, 0.75);
  return joinBoxes(boxes.filter((box, i) => distances[i] <= limit + boxRadius(box)));
}
