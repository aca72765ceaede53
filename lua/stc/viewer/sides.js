// Finds the frames in which two bodies changed sides: the centre of the smaller went through the other, as that is
// drawn, between two frames in which they have no event. Whether they would have touched is for stc alone to say.
import { crossingsOf } from "./crossings.js";
import { add, norm, sub } from "./maths.js";

const terrainsOf = (body, frame) => body.lookAt(frame).shapes.flatMap((shape) => shape.terrain ?? []);

function crossingAt(replay, pair, frame) {
  if (!pair.every((body) => body.isPresent(frame - 1) && body.isPresent(frame))) return null;
  // Only the terrain of the frame shown is at hand.
  const terrains = pair.flatMap((body) => terrainsOf(body, frame));
  if (terrains.some((terrain) => terrain.versionAt(frame) !== terrain.version)) return null;
  const sides = pair.map((body) => {
    const before = replay.carry(body.placeAt(frame - 1).center, frame - 1, frame);
    const placed = body.placeAt(frame);
    return { body, placed, before, step: sub(placed.center, before) };
  });
  const [small, large] = sides.sort((a, b) => a.placed.radius - b.placed.radius || 0);
  const line = { from: add(small.before, large.step), way: sub(small.step, large.step) };
  if (!small.placed.box || norm(line.way) === 0 || crossingsOf(large.placed.pieces, line, 1).length === 0) return null;
  const [mover, other] = norm(small.step) >= norm(large.step) ? [small, large] : [large, small];
  return { frame, mover: mover.body, other: other.body };
}

/** Remembers the last pair's, since the search goes through the whole recording. */
export class SideChanges {
  constructor(replay) {
    this.replay = replay;
  }

  of(pair, stays, shown) {
    const terrains = pair.flatMap((body) => terrainsOf(body, shown));
    const key = String([...pair.map((body) => body.id), ...terrains.map((terrain) => terrain.version)]);
    if (key !== this.key) {
      const frames = [...new Set(pair.flatMap((body) => body.moves))].filter((frame) => frame > 0);
      const isQuiet = (frame) => !stays.some(({ from, to }) => from <= frame && frame <= to);
      this.found = frames.filter(isQuiet).flatMap((frame) => crossingAt(this.replay, pair, frame) ?? []);
      this.key = key;
    }
    return this.found;
  }
}
