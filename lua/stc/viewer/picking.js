// Finds the body that a click means.
import { crossingsOf } from "./crossings.js";
import { leastBy } from "./maths.js";
import { LAYER } from "./styles.js";

const REACH_IN_PIXELS = 10;

/** For each body on the ray, where that first and last crosses it. */
function findHits(items, ray) {
  const hits = new Map();
  for (const item of items) {
    for (const along of crossingsOf([item.piece], ray)) {
      const { near = along, far = along } = hits.get(item.body) ?? {};
      hits.set(item.body, { ...item, near: Math.min(near, along), far: Math.max(far, along) });
    }
  }
  return [...hits.values()].sort((a, b) => a.near - b.near);
}

/** A body too small to aim at is picked from nearby. */
function findSmallBody(items, camera, x, y) {
  const candidates = items.flatMap(({ body, placed }) => {
    const at = camera.project(placed.center);
    if (!at || placed.radius * camera.pixelsPerUnit(at[2]) > 1.5 * REACH_IN_PIXELS) return [];
    return [{ body, gap: Math.hypot(at[0] - x, at[1] - y) }];
  });
  const best = leastBy(candidates, ({ gap }) => gap);
  return best?.gap <= REACH_IN_PIXELS ? best.body : undefined;
}

/** What a room or a trigger holds can be picked through it, and so can what shows through anything. */
function looksThrough(front, behind) {
  if (behind.placed.radius >= front.placed.radius) return false;
  if (front.layer === LAYER.moving || front.layer === LAYER.marked) return behind.layer === LAYER.marked;
  return behind.body.everMoves || behind.layer === LAYER.marked || behind.near < front.far;
}

export function pickBody(items, camera, x, y) {
  const ofBodies = items.filter((item) => item.body);
  const small = findSmallBody(ofBodies, camera, x, y);
  if (small) return small;
  const hits = findHits(ofBodies, camera.rayThrough(x, y));
  const plain = hits.filter((hit) => !hit.plane && !hit.isInTheWay);
  if (plain.length === 0) return (hits.find((hit) => !hit.plane) ?? hits[0])?.body;
  return plain.reduce((front, behind) => (looksThrough(front, behind) ? behind : front)).body;
}
