// What the recording knows of why two bodies have no event. A reason is { text }, and maybe a `frame` to go to.
import { itemsAt, leastBy } from "./maths.js";
import { quoted, shortList } from "./words.js";

const nameAt = (body, frame) => quoted(body.lookAt(frame).label);

function matchesSelector({ types, tags, all_tags = [], except }, look) {
  const hasTag = (tag) => look.tags.includes(tag);
  if ((types && !types.includes(look.type.value)) || (tags && !tags.some(hasTag))) return false;
  return all_tags.every(hasTag) && !(except && matchesSelector(except, look));
}

/** Why a body takes no part in a frame's checks and queries, if it does not. */
export function findAbsence(body, frame) {
  const [{ state, shapes }, name] = [body.lookAt(frame), nameAt(body, frame)];
  if (!body.isPresent(frame) || state === "outside") return `${name} is not in the manager in this frame.`;
  if (state === "removed") return `${name} was removed in this frame.`;
  if (state === "disabled") return `${name} is disabled.`;
  const disabled = body.lineAt(frame).find((ancestor) => ancestor.lookAt(frame).state === "disabled");
  if (disabled) return `${name} is hidden, since its ancestor ${nameAt(disabled, frame)} is disabled.`;
  return shapes.length === 0 && `${name} has no shapes.`;
}

function findIgnoring(pair, frame) {
  const [line, otherLine] = pair.map((body) => body.lineAt(frame));
  if (line.at(-1) === otherLine.at(-1)) return "They are of one family, whose bodies ignore each other.";
  for (const body of line) {
    const other = body.lookAt(frame).ignores.find((ignored) => otherLine.includes(ignored));
    if (!other) continue;
    const reach = pair.includes(body) && pair.includes(other) ? "" : ", which covers their descendants";
    return `The pair is ignored: set_ignored was called on ${nameAt(body, frame)} and ${nameAt(other, frame)}${reach}.`;
  }
  return false;
}

function findLackOfRule(replay, pair, frame) {
  const [a, b] = pair.map((body) => body.lookAt(frame));
  const matches = (first, second) => matchesSelector(first, a) && matchesSelector(second, b);
  if (replay.rulesAt(frame).some(([first, second]) => matches(first, second) || matches(second, first))) return false;
  const side = ({ type, tags }) => quoted(type.label) + (tags.length > 0 ? ` (tags ${shortList(tags)})` : "");
  return `No rule matches the types ${side(a)} and ${side(b)}, so the pair is not tested.`;
}

function findObstacles(replay, pair, frame) {
  return [
    ...pair.map((body) => findAbsence(body, frame)),
    findIgnoring(pair, frame),
    findLackOfRule(replay, pair, frame),
    replay.unchecked.has(frame) && "check_collisions was not called for this frame.",
  ].filter(Boolean);
}

function describeSideChange(replay, { frame, mover, other }, shown) {
  const [name, number] = [nameAt(mover, frame), replay.numberOf(frame)];
  const words = [`${name} changed sides of ${nameAt(other, frame)} between frames ${number - 1} and ${number}.`];
  if (!replay.hasTravelled(mover, frame)) words.push("It was teleported or placed there, which sweeps nothing.");
  else if (!mover.lookAt(frame).continuous) {
    words.push("It is not continuous, so only the places where it stood were tested.");
  }
  const [then, now] = [frame, shown].map((at) => findObstacles(replay, [mover, other], at));
  const past = then.filter((obstacle) => !now.includes(obstacle));
  if (past.length > 0) words.push(`In frame ${number}:`, ...past);
  return { text: words.join(" "), frame };
}

function describeTouch(replay, stay) {
  const since = stay.hasEnter ? `They entered in frame ${replay.numberOf(stay.from)}.` : "They had entered before.";
  return { text: `They touch. ${since}` };
}

export function explainPair({ replay, marked: pair, frame, sideChanges }) {
  const isTheirs = ({ bodies }) => pair.every((body) => bodies.includes(body));
  const stays = replay.stays.filter(isTheirs);
  const own = new Set(itemsAt(replay.events, frame).flatMap((event) => (isTheirs(event) ? event.kind : [])));
  if (own.size > 0) return { hasEvent: true, reasons: [{ text: `They ${[...own].join(" and ")} in this frame.` }] };
  const stay = stays.find(({ from, to }) => from <= frame && frame < to);
  if (stay) return { hasEvent: true, reasons: [describeTouch(replay, stay)] };

  const reasons = findObstacles(replay, pair, frame).map((text) => ({ text }));
  const change = leastBy(sideChanges.of(pair, stays, frame), (other) => Math.abs(other.frame - frame));
  if (reasons.length === 0 && !change) {
    reasons.push({ text: "A rule matches them, and this frame's check did not find them touching." });
  }
  if (change) reasons.unshift(describeSideChange(replay, change, frame));
  const entered = stays.filter(({ hasEnter }) => hasEnter);
  const nearest = leastBy(entered, ({ from }) => Math.abs(from - frame));
  if (nearest) reasons.push({ text: `They enter in frame ${replay.numberOf(nearest.from)}.`, frame: nearest.from });
  return { hasEvent: false, reasons };
}
