// The rays, sweeps, queries and moves of a recording. replay/journal.lua describes their numbers.
import { boxOfPieces } from "./body.js";
import { lostRow } from "./events.js";
import { add, addScaled, boxCenter, sub } from "./maths.js";
import { makeTransform, placeShape } from "./shapes.js";
import { unpackNumbers } from "./unpack.js";

const [MOVE_AT, FIGURE_AT, COUNT_AT, KEPT_AT, HITS_AT, HIT_SIZE] = [10, 13, 14, 15, 16, 9];

/** Its numbers stay packed in those of its frame, since most queries are never looked at. */
class Query {
  constructor(fields) {
    Object.assign(this, fields);
  }

  read(at, count) {
    return Array.from(this.numbers.subarray(this.at + at, this.at + at + count));
  }

  get pose() {
    return this.read(0, MOVE_AT);
  }

  get move() {
    return this.read(MOVE_AT, 3);
  }

  get figure() {
    return this.numbers[this.at + FIGURE_AT];
  }

  /** It may be more than were kept. */
  get hitCount() {
    return this.numbers[this.at + COUNT_AT];
  }

  get hits() {
    return this.bodies.map((body, i) => {
      const [x, y, z, nx, ny, nz, fraction, part, triangle] = this.read(HITS_AT + i * HIT_SIZE, HIT_SIZE);
      return { body, point: [x, y, z], normal: [nx, ny, nz], fraction, part, triangle };
    });
  }

  get isCast() {
    return /^(raycast|sweep)/.test(this.name);
  }

  get isMove() {
    return this.name === "move_by";
  }

  /** Then its first hit is its ground. */
  get isGrounded() {
    return this.isMove && this.figure >= 2;
  }

  get hasHitPoints() {
    return this.isCast || this.isMove || this.name === "nearest";
  }

  get kind() {
    if (this.name === "fits") return this.figure ? "fits" : "no fit";
    if (this.isMove) return this.figure % 2 ? "stuck" : this.hitCount ? "hit" : "free";
    return this.hitCount ? "hit" : "miss";
  }

  /** How far its subject or its ray got. */
  get gone() {
    if (this.isMove) return sub(this.read(HITS_AT + this.bodies.length * HIT_SIZE, 3), this.read(0, 3));
    const isStopped = this.isCast && this.hitCount > 0 && !this.name.endsWith("_all");
    return isStopped ? this.move.map((part) => part * this.hits[0].fraction) : this.move;
  }

  /** Its subject, as it would be after a share of the way that it got. */
  piecesAt(share) {
    const pose = [...addScaled(this.pose, this.gone, share), ...this.pose.slice(3)];
    if (this.shape) return placeShape(this.shape, makeTransform(pose));
    return this.body?.partsAt(this.frame, pose).flat() ?? [];
  }

  /** A lone shape has its own place, and no pose. */
  get start() {
    const box = this.shape && boxOfPieces(this.piecesAt(0));
    return box ? boxCenter(box) : this.read(0, 3);
  }

  get stop() {
    return add(this.start, this.gone);
  }

  get end() {
    return add(this.start, this.move);
  }
}

export function addQueries(list, frame, { queries: refs = [], queryNumbers = "", lostQueries }, bodies, texts) {
  const numbers = refs.length > 0 && unpackNumbers(queryNumbers);
  for (let [ref, at] = [0, 0]; ref < refs.length; ) {
    const [name, filter, subject, kept] = [
      texts[refs[ref]],
      texts[refs[ref + 1]],
      refs[ref + 2],
      numbers[at + KEPT_AT],
    ];
    const [body, shape] = typeof subject === "number" ? [bodies[subject]] : [undefined, subject];
    const hit = refs.slice(ref + 3, ref + 3 + kept).map((index) => bodies[index]);
    list.push(new Query({ frame, name, filter, body, shape, bodies: hit, numbers, at }));
    ref += 3 + kept;
    at += HITS_AT + kept * HIT_SIZE + (list.at(-1).isMove ? 3 : 0);
  }
  if (lostQueries) list.push(lostRow(frame, lostQueries, "more query", "more queries"));
}

export const isQuery = (row) => row instanceof Query;
