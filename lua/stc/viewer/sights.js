// The lines of sight to the marked bodies, and what stands in their way.
import { crossingsOf, meetsBox } from "./crossings.js";
import { boxHalf, norm, sub } from "./maths.js";

// A wall that is marked along with a shot is the setting, not what is looked at.
const LARGEST_PEER = 4;

/** Those of some bodies that move, and then those that are about as small as the smallest. */
export function subjectsOf(bodies, frame) {
  const radiusOf = (body) => body.placeAt(frame).radius;
  const limit = LARGEST_PEER * Math.min(...bodies.map(radiusOf));
  const moving = bodies.filter((body) => body.everMoves);
  return [...new Set([...moving, ...bodies.filter((body) => radiusOf(body) <= limit)])];
}

export function findSights({ marked, frame }, camera) {
  return subjectsOf(marked, frame).flatMap((body) => {
    const { box, center, radius, pieces } = body.placeAt(frame);
    if (!box || pieces.some((piece) => piece.geometry?.isSurface)) return [];
    const way = sub(center, camera.eye);
    // It ends inside the body, so that what the body only rests in is not in its way.
    const limit = 1 - (0.9 * Math.min(...boxHalf(box))) / norm(way);
    const hole = Math.max(2.5 * radius, 0.16 * norm(way));
    return [{ body, center, radius, hole, limit, line: { from: camera.eye, way } }];
  });
}

export function blocksSight({ pieces, box, radius }, sight) {
  const { line, limit } = sight;
  return box && radius > sight.radius && meetsBox(line, limit, box) && crossingsOf(pieces, line, limit).length > 0;
}
