// What a card says of a body or a query: texts by their names.
import { lastAt, norm, sub, times, unit } from "./maths.js";
import { findAbsence } from "./reasons.js";
import { isScripted, kindName } from "./shapes.js";
import { quoted, shortList, spellNumber, spellNumbers } from "./words.js";

const STATE_WORDS = { outside: "not in the manager", hidden: "hidden by a disabled ancestor" };

const labelsAt = (bodies, frame) => bodies.map((body) => body.lookAt(frame).label);

export function describeShape(shape) {
  const { name, material, materials = [], solid } = shape.params;
  const all = new Set([material, ...materials.map(([, value]) => value)].filter((value) => value || value === 0));
  return [
    solid && "solid",
    kindName(shape),
    name && quoted(name),
    isScripted(shape) && "(its bounds)",
    all.size > 0 && `(material ${shortList([...all])})`,
  ]
    .filter(Boolean)
    .join(" ");
}

function describeOrientation(quaternion) {
  const axis = times(quaternion, Math.sign(quaternion[3]) || 1);
  const degrees = Number(((2 * Math.atan2(norm(axis), Math.abs(quaternion[3])) * 180) / Math.PI).toFixed(1));
  return spellNumbers(quaternion) + (degrees ? ` (${degrees}° about ${spellNumbers(unit(axis))})` : "");
}

/** Most games move their bodies themselves, and then the velocity that they have set says nothing. */
function describeVelocity(replay, body, frame) {
  const given = body.velocitiesAt(frame).slice(0, 3);
  if (frame === 0 || !replay.hasTravelled(body, frame)) return spellNumbers(given);
  const step = sub(body.positionAt(frame), replay.carry(body.positionAt(frame - 1), frame - 1, frame));
  const seen = times(step, replay.fps);
  const agrees = norm(sub(seen, given)) <= 0.01 * norm(given) + 1e-3;
  return spellNumbers(given) + (agrees ? "" : ` (moved at ${spellNumbers(seen)})`);
}

export function factsOfBody(body, { replay, frame, world }) {
  const [look, pose, spin] = [body.lookAt(frame), body.poseAt(frame), body.velocitiesAt(frame).slice(3)];
  const state = body.isPresent(frame) ? look.state : "outside";
  const ignored = new Set(body.lineAt(frame).flatMap((member) => member.lookAt(frame).ignores));
  const touched = world.stays.flatMap(({ bodies: [a, b] }) => (a === body ? [b] : b === body ? [a] : []));
  return {
    type: look.type.label,
    state: state !== "enabled" && (STATE_WORDS[state] ?? state),
    continuous: look.continuous ? "yes" : "no",
    tags: shortList(look.tags),
    position: spellNumbers(pose.slice(0, 3)),
    scale: spellNumbers(pose.slice(7)),
    orientation: describeOrientation(pose.slice(3, 7)),
    velocity: describeVelocity(replay, body, frame),
    "angular velocity": norm(spin) > 0 && spellNumbers(spin),
    parent: look.parent?.lookAt(frame).label ?? "none",
    ignores: shortList(labelsAt([...ignored], frame)),
    touches: shortList(labelsAt(touched, frame)),
    shapes: shortList(look.shapes.map(describeShape)),
  };
}

function materialOfHit(shape, triangle) {
  if (kindName(shape) === "grid") return undefined;
  const runs = shape.params.materials ?? [];
  const own = runs[lastAt(runs, triangle, ([first]) => first)]?.[1] ?? false;
  return own === false ? shape.params.material : own;
}

function describeHit(query, { body, point, normal, fraction, part, triangle }) {
  const { label, shapes } = body.lookAt(query.frame);
  if (!query.hasHitPoints) return label;
  if (query.name === "nearest") return `${label} at ${spellNumbers(point)}; distance ${spellNumber(fraction)}`;
  const shape = shapes[part];
  const material = shape && materialOfHit(shape, triangle);
  return [
    `${label} at ${spellNumbers(point)}`,
    `normal ${spellNumbers(normal)}`,
    query.isCast && `fraction ${spellNumber(fraction)}`,
    shape?.params.name && `shape ${quoted(shape.params.name)}`,
    triangle > 0 && `${shape && kindName(shape) === "grid" ? "cell" : "triangle"} ${triangle}`,
    material !== undefined && `material ${material}`,
  ]
    .filter(Boolean)
    .join("; ");
}

export function factsOfQuery(query, { marked }) {
  const { body, shape, frame, isCast, isMove, isGrounded, hitCount, hits } = query;
  const hitName = (i) =>
    isGrounded && i === 0 ? "ground" : hits.length - isGrounded > 1 ? `hit ${i + !isGrounded}` : "hit";
  const passed = marked.filter((other) => other !== body && !query.bodies.includes(other));
  const absences = passed.flatMap((other) => findAbsence(other, frame) || []);
  return {
    of: body ? body.lookAt(frame).label : shape && describeShape(shape),
    [isCast || isMove ? "from" : "at"]: spellNumbers(query.start),
    to: isCast && spellNumbers(query.end),
    length: isCast && spellNumber(norm(query.move)),
    asked: isMove && spellNumbers(query.move),
    moved: isMove && spellNumbers(query.gone),
    within: query.name === "nearest" && query.figure >= 0 && spellNumber(query.figure),
    [isMove ? "options" : "filter"]: query.filter || "none",
    ...Object.fromEntries(hits.map((hit, i) => [hitName(i), describeHit(query, hit)])),
    "more hits": hitCount > hits.length && String(hitCount - hits.length),
    result: hitCount === 0 && (query.kind === "miss" ? "it missed" : query.kind),
    note: absences.join(" "),
  };
}
