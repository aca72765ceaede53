// Colours, and the style of a piece: its fill, edge and glow, each with an alpha.
import { addScaled, sub, unit } from "./maths.js";

export const SUNLIGHT = unit([-0.45, 1, 0.5]);
export const TOUCH_COLOR = [1, 0.86, 0.3];
export const NOTE_COLOR = [0.85, 0.72, 1];
export const WHITE = [1, 1, 1];

/** In the order of drawing. `cut` is a surface with a hole where it would hide a marked body. */
export const LAYER = { cut: 0, surface: 1, still: 2, moving: 3, marked: 4, grid: 5, seeThrough: 6 };

/** How strongly a layer shows through those before it. */
export const SHOWING = [
  [LAYER.still, 0.1],
  [LAYER.moving, 0.14],
  [LAYER.marked, 0.4],
];

const NO_GLOW = [0, 0, 0, 0];
export const GROUND_STYLE = { fill: [0.2, 0.24, 0.33, 0.5], edge: [0.55, 0.63, 0.8, 0.11], glow: NO_GLOW };

const PALETTE = ["#6f8fc4", "#f0716f", "#46c7a5", "#b58cf5", "#f59e53", "#4fc3f0", "#ee86c3", "#a3cf5c", "#c7a788"];
const [FOUND, FAILED, CLEAR] = [
  [0.43, 0.91, 0.63],
  [1, 0.55, 0.66],
  [0.56, 0.83, 1],
];
const QUERY_COLORS = { hit: FOUND, miss: FAILED, stuck: FAILED, "no fit": FAILED, free: CLEAR, fits: CLEAR };

export const queryColor = (query) => QUERY_COLORS[query.kind];

export function typeColor(index) {
  if (index < PALETTE.length) return [1, 3, 5].map((at) => parseInt(PALETTE[index].slice(at, at + 2), 16) / 255);
  const goldenAngle = 2.39996;
  return [0, 1, 2].map((k) => 0.62 + 0.3 * Math.cos(index * goldenAngle + (k * 2 * Math.PI) / 3));
}

const blend = (from, to, share) => addScaled(from, sub(to, from), share);

export function subjectStyle(query, isChosen) {
  const color = queryColor(query);
  return { fill: [...color, isChosen ? 0.14 : 0.06], edge: [...color, isChosen ? 0.9 : 0.45], glow: NO_GLOW };
}

export function planeStyle({ solid }, color, { isMarked, isTouching, isGhost }, hasGrid) {
  const isLit = isMarked || isTouching;
  const lit = blend(color, isMarked ? WHITE : TOUCH_COLOR, 0.6);
  return {
    fill: [...(isLit && !hasGrid ? blend(color, lit, 0.4) : color), isGhost ? 0.04 : solid ? 0.3 : 0.2],
    edge: [...(isLit ? lit : color), !hasGrid ? 0 : isLit ? 0.24 : 0.2],
    glow: NO_GLOW,
  };
}

export function solidStyle(piece, color, { isMarked, isTouching, isGhost, isSeeThrough }) {
  const isLit = isMarked || isTouching;
  const accent = isMarked ? WHITE : TOUCH_COLOR;
  // Something nearly always touches a level, which would drown the rest if it shone as brightly.
  const strength = piece.geometry.isSurface ? 0.3 : 1;
  return {
    fill: [...color, isGhost ? 0.06 : isSeeThrough || piece.isBounds ? 0.13 : 1],
    edge: isLit ? [...accent, strength] : [...blend(color, WHITE, 0.45), (isGhost ? 0.25 : 0.45) * strength],
    glow: [...accent, isLit ? strength ** 2 : 0],
  };
}
