// One body through the whole recording: its looks, and its numbers, in the channels of replay/moves.lua.
import { boxCenter, boxRadius, joinBoxes, lastAt, mapBox } from "./maths.js";
import { composeTransforms, isScripted, makeTransform, placeBounds, placeShape } from "./shapes.js";

const [POSE, VELOCITIES, FIRST_PART] = [0, 1, 2];
const IDENTITY = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1];

/** Its rows lie in one flat list, as there may be millions. Row 0 is from before the first change. */
class Channel {
  frames = [-Infinity];

  constructor(first) {
    this.width = first.length;
    this.values = [...first];
  }

  change(frame, numbers, at, count) {
    const { values, width } = this;
    this.frames.push(frame);
    for (let k = 0; k < width; k++) values.push(k < count ? numbers[at + k] : values[values.length - width]);
  }

  rowAt(frame) {
    return lastAt(this.frames, frame, Number);
  }

  at(frame) {
    const start = this.rowAt(frame) * this.width;
    return this.values.slice(start, start + this.width);
  }
}

export const boxOfPieces = (pieces) =>
  joinBoxes(pieces.filter((piece) => piece.geometry).map((piece) => mapBox(piece, piece.geometry.box)));

export class RecordedBody {
  looks = [];
  channels = [];
  /** The frames to which it did not come along a path. */
  breaks = new Set();
  isVolume = false;

  channel(number) {
    this.channels[number] ??= new Channel(number === VELOCITIES ? [0, 0, 0, 0, 0, 0] : IDENTITY);
    return this.channels[number];
  }

  /** The frames in which its pose changed. */
  get moves() {
    return this.channel(POSE).frames.slice(1);
  }

  get everMoves() {
    return this.channel(POSE).frames.length > 2;
  }

  isPresent(frame) {
    return Boolean(this.looks[lastAt(this.looks, frame)]?.shapes);
  }

  /** The frame nearest to that one in which it is there. */
  nearestPresence(frame) {
    if (this.isPresent(frame)) return frame;
    const index = lastAt(this.looks, frame);
    const [left, comes] = [this.looks[index]?.frame ?? 0, this.looks[index + 1]?.frame ?? Infinity];
    return left > 0 && frame - left < comes - frame ? left - 1 : comes;
  }

  /** Its look at a frame; for a body that is not there, the one it left with or will come with. */
  lookAt(frame) {
    const index = Math.max(0, lastAt(this.looks, frame));
    return this.looks[index].shapes ? this.looks[index] : this.looks[index - 1];
  }

  /** Itself, its parent, and so on. */
  lineAt(frame) {
    const line = new Set([this]);
    for (const body of line) line.add(body.lookAt(frame).parent ?? body);
    return [...line];
  }

  numbersAt(number, frame) {
    return this.channel(number).at(Math.max(frame, this.looks[0].frame));
  }

  poseAt(frame) {
    return this.numbersAt(POSE, frame);
  }

  positionAt(frame) {
    return this.poseAt(frame).slice(0, 3);
  }

  velocitiesAt(frame) {
    return this.numbersAt(VELOCITIES, frame);
  }

  /** For each shape, its pieces, if the body had that pose. */
  partsAt(frame, pose) {
    const outer = makeTransform(pose);
    return this.lookAt(frame).shapes.map((shape, i) => {
      const numbers = this.channels[FIRST_PART + i] && this.numbersAt(FIRST_PART + i, frame);
      if (isScripted(shape)) return placeBounds(numbers ?? IDENTITY);
      return placeShape(shape, numbers ? composeTransforms(outer, makeTransform(numbers)) : outer);
    });
  }

  /** It has no box if nothing of it is bounded. Terrain is as it was last sought. */
  placeAt(frame) {
    const look = this.lookAt(frame);
    const shown = Math.max(frame, this.looks[0].frame);
    // Rows only rise with the frame, so their sum changes whenever one does.
    const rows = this.channels.reduce((sum, channel) => sum + channel.rowAt(shown), 0);
    const edits = look.shapes.reduce((sum, shape) => sum + (shape.terrain?.version ?? 0), 0);
    if (this.placed?.look === look && this.placed.rows === rows && this.placed.edits === edits) return this.placed;
    const pose = this.poseAt(frame);
    const parts = this.partsAt(frame, pose);
    const pieces = parts.flat();
    const box = boxOfPieces(pieces);
    const [center, radius] = box ? [boxCenter(box), boxRadius(box)] : [pose.slice(0, 3), pieces[0] ? Infinity : 0];
    this.placed = { look, rows, edits, parts, pieces, box, center, radius };
    return this.placed;
  }
}
