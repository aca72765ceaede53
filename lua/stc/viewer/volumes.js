// A body that others stay well inside is most likely a trigger volume, and is drawn see-through.
import { crossingsOf } from "./crossings.js";
import { AXES, addScaled, boxHalf, nearestInBox } from "./maths.js";
import { kindName } from "./shapes.js";

const LONG_STAY = 12;
const MOST_STAYS_SAMPLED = 5000;
const MOST_TRIES_FOR_BODY = 20;
// Along no edge that a level is likely to have.
const ODD_WAY = [0.3713, 0.8171, 0.4409];

const canHold = (shape) => !shape.terrain && (kindName(shape) !== "mesh" || shape.params.solid);

/** Its centre, and points halfway from there to the sides of its box. */
function corePoints({ center, box }) {
  const half = boxHalf(box);
  return [center, ...AXES.flatMap((axis, k) => [-0.5, 0.5].map((share) => addScaled(center, axis, share * half[k])))];
}

function holds({ look, parts }, from) {
  const isWithin = (pieces) => !pieces[0].plane && crossingsOf(pieces, { from, way: ODD_WAY }).length % 2 === 1;
  return parts.some((pieces, i) => canHold(look.shapes[i]) && isWithin(pieces));
}

export function markVolumes({ stays, queries, frameCount }) {
  const tries = new Map();
  // What has blocked a walker is solid.
  for (const query of queries) for (const body of query.isMove ? query.bodies : []) tries.set(body, Infinity);
  const endOf = (stay) => Math.min(stay.to, frameCount);
  for (const stay of stays.filter((stay) => endOf(stay) - stay.from >= LONG_STAY).slice(0, MOST_STAYS_SAMPLED)) {
    const placed = stay.bodies.map((body) => body.placeAt(Math.floor((stay.from + endOf(stay)) / 2)));
    stay.bodies.forEach((body, side) => {
      const [outer, inner] = [placed[side], placed[1 - side]];
      if (body.isVolume || tries.get(body) >= MOST_TRIES_FOR_BODY) return;
      if (!outer.box || !inner.box || outer.radius < 1.5 * inner.radius) return;
      if (nearestInBox(outer.box, inner.center).some((value, k) => value !== inner.center[k])) return;
      tries.set(body, (tries.get(body) ?? 0) + 1);
      body.isVolume = corePoints(inner).every((point) => holds(outer, point));
    });
  }
}
