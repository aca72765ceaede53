// Reads a recording, whose format is described in replay/encode.lua, and answers what the world held at a frame.
import { boxCenter, boxRadius, joinBoxes, lastAt, norm, sub } from "./maths.js";
import { composeTransforms, makeTransform, pieceBox, placeBounds, SHAPE_KINDS } from "./shapes.js";

const PALETTE = ["#6f8fc4", "#f0716f", "#46c7a5", "#b58cf5", "#f59e53", "#4fc3f0", "#ee86c3", "#a3cf5c", "#c7a788"];
const LONG_STAY = 12;
const MOST_STAYS_SAMPLED = 5000;

function typeColor(index) {
  if (index < PALETTE.length) return [1, 3, 5].map((at) => parseInt(PALETTE[index].slice(at, at + 2), 16) / 255);
  const goldenAngle = 2.39996;
  return [0, 1, 2].map((k) => 0.62 + 0.3 * Math.cos(index * goldenAngle + (k * 2 * Math.PI) / 3));
}

export const cssColor = (color, alpha = 1) => `rgb(${color.map((c) => Math.round(c * 255)).join(" ")} / ${alpha})`;

function readType(value, index) {
  // Quotes tell the string "4" from the number 4.
  const label = typeof value === "string" && /^(-?\d+|\s*)$/.test(value) ? `"${value}"` : String(value);
  return { label, color: typeColor(index), isHidden: false };
}

class RecordedBody {
  constructor({ looks, poses }, id, types, shapes) {
    this.id = id;
    this.looks = looks.map(({ frame, name, type, tags = [], parent, state, parts }) => ({
      frame,
      tags,
      parent,
      state,
      type: types[type],
      label: name || `${types[type]?.label} #${id + 1}`,
      parts: parts?.map((part) => ({ ...part, shape: shapes[part.shape] })),
    }));
    let numbers = [];
    this.poses = Array.from({ length: poses.length / 2 }, (_, i) => {
      const changed = poses[2 * i + 1];
      numbers = changed.concat(numbers.slice(changed.length));
      return { frame: poses[2 * i], numbers };
    });
    this.isVolume = false;
  }

  isPresent(frame) {
    return Boolean(this.looks[lastAt(this.looks, frame)]?.parts);
  }

  /** Its look at a frame; for a body that is not there, the one it left with or will come with. */
  lookAt(frame) {
    const index = Math.max(0, lastAt(this.looks, frame));
    return this.looks[index].parts ? this.looks[index] : this.looks[index - 1];
  }

  poseAt(frame) {
    return this.poses[Math.max(0, lastAt(this.poses, frame))].numbers;
  }

  /** { look, pose, pieces, box }, with no box if nothing of it is bounded. */
  placeAt(frame) {
    const [look, pose] = [this.lookAt(frame), this.poseAt(frame)];
    if (this.placed?.look === look && this.placed.pose === pose) return this.placed;
    const outer = makeTransform(pose.slice(0, 3), pose.slice(7), pose.slice(3, 7));
    const pieces = look.parts.flatMap((part) => {
      if (part.bounds) return placeBounds(part.bounds);
      const transform = part.pose ? composeTransforms(outer, makeTransform(...part.pose)) : outer;
      return SHAPE_KINDS[part.shape.kind - 1].place(part.shape.params, transform);
    });
    this.placed = { look, pose, pieces, box: joinBoxes(pieces.filter((piece) => piece.geometry).map(pieceBox)) };
    return this.placed;
  }
}

/** Pairs up enters and exits. A stay is the frames, `from` up to but not including `to`, in which two bodies touch. */
function readEvents(records, bodies) {
  const [events, stays, open] = [[], [], new Map()];
  for (const [frame, kind, indexA, indexB, point] of records) {
    const key = `${indexA} ${indexB}`;
    if (kind === "exit") open.get(key).to = frame;
    else {
      const pair = [bodies[indexA], bodies[indexB]];
      stays.push({ bodies: pair, looks: pair.map((body) => body.lookAt(frame)), from: frame, to: Infinity, point });
      open.set(key, stays.at(-1));
    }
    if (kind !== "touch") events.push({ frame, kind, stay: open.get(key) });
  }
  return { events, stays };
}

/** A body that others stay inside is most likely a trigger volume, and is drawn see-through. */
function markVolumes(stays, frameCount) {
  const middleOf = (stay) => Math.floor((stay.from + Math.min(stay.to, frameCount)) / 2);
  const long = stays.filter((stay) => Math.min(stay.to, frameCount) - stay.from >= LONG_STAY);
  for (const stay of long.slice(0, MOST_STAYS_SAMPLED)) {
    const placed = stay.bodies.map((body) => body.placeAt(middleOf(stay)));
    for (const side of [0, 1]) {
      const [outer, inner] = [placed[side].box, placed[1 - side].box];
      if (!outer || !inner || placed[side].pieces.some((piece) => piece.geometry?.isSurface)) continue;
      const holdsCenter = boxCenter(inner).every((value, k) => value > outer.min[k] && value < outer.max[k]);
      if (holdsCenter && boxRadius(outer) > 1.5 * boxRadius(inner)) stay.bodies[side].isVolume = true;
    }
  }
}

const quantile = (values, share) => Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))];

/** The box round the action, without the few bodies that are far from all the others. */
function findStage(bodies) {
  const samples = (body) => [0, 0.5, 1].map((share) => body.poses[Math.floor(share * (body.poses.length - 1))].frame);
  const boxes = bodies.flatMap((body) => samples(body).map((frame) => body.placeAt(frame).box)).filter(Boolean);
  if (boxes.length === 0) return { min: [-5, 0, -5], max: [5, 1, 5] };
  const centers = boxes.map(boxCenter);
  const middle = [0, 1, 2].map((k) =>
    quantile(
      centers.map((center) => center[k]),
      0.5,
    ),
  );
  const distances = centers.map((center) => norm(sub(center, middle)));
  const usual = quantile(
    distances.map((distance, i) => distance + boxRadius(boxes[i])),
    0.75,
  );
  const limit = (boxes.length < 12 ? 100 : 6) * usual;
  return joinBoxes(boxes.filter((box, i) => distances[i] <= limit + boxRadius(box)));
}

export function readReplay(recording) {
  const { title, fps, firstFrame, frameCount } = recording;
  const types = recording.types.map(readType);
  const bodies = recording.bodies.map((body, id) => new RecordedBody(body, id, types, recording.shapes));
  for (const look of bodies.flatMap((body) => body.looks)) look.parent = bodies[look.parent];
  const { events, stays } = readEvents(recording.events, bodies);
  markVolumes(stays, frameCount);
  return { title, fps, firstFrame, frameCount, types, bodies, events, stays, stage: findStage(bodies) };
}

/** The bodies and the touching pairs of one frame. */
export function worldAt(replay, frame) {
  const stays = replay.stays.filter((stay) => stay.from <= frame && frame < stay.to);
  return {
    bodies: replay.bodies.filter((body) => body.isPresent(frame)),
    stays,
    touching: new Set(stays.flatMap((stay) => stay.bodies)),
  };
}
