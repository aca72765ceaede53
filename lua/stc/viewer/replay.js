// Reads a recording, whose format is described in replay/encode.lua, and answers what the world held at a frame.
// Frames count from 0. What led up to the first happened in frames -2 and -1.
import { RecordedBody } from "./body.js";
import { EventLog } from "./events.js";
import { add, lastAt, ORIGIN, sub } from "./maths.js";
import { addQueries } from "./queries.js";
import { findStage } from "./stage.js";
import { typeColor } from "./styles.js";
import { Terrain } from "./terrain.js";
import { unpackNumbers } from "./unpack.js";
import { markVolumes } from "./volumes.js";

const COUNTS_IN_CHANNEL = 16;

function readType(value, index) {
  // Quotes tell the string "4" from the number 4.
  const label = typeof value === "string" && /^(-?\d+|\s*)$/.test(value) ? `"${value}"` : String(value);
  return { value, label, color: typeColor(index), isHidden: false };
}

export class Replay {
  queries = [];
  rules = [];
  shifts = [];
  /** The frames in which every body jumped, and those with no check. */
  leaps = new Set();
  unchecked = new Set();

  constructor(recording) {
    const { title, fps, firstFrame, frames, start, shapes, texts, bodyCount } = recording;
    Object.assign(this, { title, fps, firstFrame, frameCount: frames.length });
    this.types = recording.types.map(readType);
    this.terrains = recording.terrains.map((runs) => new Terrain(runs));
    for (const shape of shapes) shape.terrain = this.terrains[shape.params.terrain];
    this.bodies = Array.from({ length: bodyCount }, (_, id) => Object.assign(new RecordedBody(), { id }));
    const log = new EventLog();
    [...start, ...frames].forEach((record, i) => {
      const frame = i - start.length;
      for (const look of record.looks ?? []) this.addLook(frame, look, shapes);
      this.addMoves(frame, record);
      this.addWorldChanges(frame, record);
      log.addFrame(frame, record, this.bodies);
      addQueries(this.queries, frame, record, this.bodies, texts);
    });
    Object.assign(this, { events: log.events, stays: log.stays });
    for (const terrain of this.terrains) terrain.seek(0);
    markVolumes(this);
    this.stage = findStage(this);
  }

  addLook(frame, { body, name, type, tags = [], parent, ignores = [], shapes, ...flags }, allShapes) {
    const look = shapes && {
      ...flags,
      tags,
      type: this.types[type],
      label: name || `${this.types[type].label} #${body + 1}`,
      parent: this.bodies[parent],
      ignores: ignores.map((index) => this.bodies[index]),
      shapes: shapes.map((index) => allShapes[index]),
    };
    this.bodies[body].looks.push({ frame, ...look });
  }

  addMoves(frame, { moved = [], numbers: packed = "", breaks = [] }) {
    const numbers = unpackNumbers(packed);
    let at = 0;
    for (const index of moved) {
      const count = numbers[at] % COUNTS_IN_CHANNEL;
      this.bodies[index].channel((numbers[at] - count) / COUNTS_IN_CHANNEL).change(frame, numbers, at + 1, count);
      at += 1 + count;
    }
    if (breaks === true) this.leaps.add(frame);
    else for (const index of breaks) this.bodies[index].breaks.add(frame);
  }

  addWorldChanges(frame, { edits = [], rules, shift, isUnchecked }) {
    for (const [index, ...overwritten] of edits) this.terrains[index].addEdits(frame, overwritten);
    if (rules) this.rules.push({ frame, rules });
    if (shift) this.shifts.push({ frame, shift });
    if (isUnchecked) this.unchecked.add(frame);
  }

  /** The number that people know a frame by. */
  numberOf(frame) {
    return frame + this.firstFrame;
  }

  rulesAt(frame) {
    return this.rules[lastAt(this.rules, frame)]?.rules ?? [];
  }

  /** Where a point of one frame is in another, after the shifts between them. */
  carry(point, from, to) {
    const shiftAt = (frame) => this.shifts[lastAt(this.shifts, frame)]?.shift ?? ORIGIN;
    return add(point, sub(shiftAt(to), shiftAt(from)));
  }

  /** Whether a body came to its place in a frame from the one that it had in the frame before. */
  hasTravelled(body, frame) {
    return body.isPresent(frame - 1) && body.isPresent(frame) && !body.breaks.has(frame) && !this.leaps.has(frame);
  }

  /** The bodies and the touching pairs of one frame. All terrain goes to that frame. */
  enter(frame) {
    for (const terrain of this.terrains) terrain.seek(frame);
    const stays = this.stays.filter((stay) => stay.from <= frame && frame < stay.to);
    return {
      bodies: this.bodies.filter((body) => body.isPresent(frame)),
      stays,
      touching: new Set(stays.flatMap((stay) => stay.bodies)),
    };
  }
}
