// Text in a box, with a line to the place that it names.
import { cssColor, tracePath } from "./canvas.js";
import { clamp } from "./maths.js";

const WIDEST_LINE = 240;
const LINE_HEIGHT = 16;
const TOOLS_HEIGHT = 68;
// A card has the whole of a text that is longer still.
const MOST_LINES = 8;

function wrapText(context, text) {
  const lines = [""];
  for (const letter of text) {
    if (context.measureText(lines.at(-1) + letter).width > WIDEST_LINE) {
      if (lines.length === MOST_LINES) return [...lines, "…"];
      const [, kept, carried] = /^(.+ )(\S*)$/s.exec(lines.at(-1)) ?? [null, lines.at(-1), ""];
      lines.splice(-1, 1, kept, carried);
    }
    lines[lines.length - 1] += letter;
  }
  return lines;
}

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** `side` is -1 or 1. It moves up until it is clear of those that are `taken`. */
function placeLabel({ width, height }, [x, y], side, taken, camera) {
  const place = { width, height, x: clamp(side > 0 ? x + 16 : x - 16 - width, 2, camera.width - width - 2) };
  place.y = y - 44 - height;
  const step = place.y < TOOLS_HEIGHT ? 1 : -1;
  if (step > 0) place.y = y + 44;
  while (taken.some((other) => overlap(place, other))) place.y += step * LINE_HEIGHT;
  return place;
}

/** Each is { text, color, point }. Those on the left lean left. */
export function drawLabels(context, camera, labels) {
  const seen = labels.filter(({ point }) => camera.sees(point));
  const placed = seen.map((label) => ({ ...label, at: camera.project(label.point) })).sort((a, b) => b.at[0] - a.at[0]);
  const taken = [];
  for (const { text, color, at } of placed) {
    const lines = wrapText(context, text);
    const width = Math.max(...lines.map((line) => context.measureText(line).width)) + 18;
    const side = taken.length < placed.length / 2 ? 1 : -1;
    const box = placeLabel({ width, height: lines.length * LINE_HEIGHT + 8 }, at, side, taken, camera);
    taken.push(box);
    Object.assign(context, { lineWidth: 1.5, strokeStyle: "#fffa" });
    tracePath(context, [at, [clamp(at[0], box.x + 6, box.x + width - 6), clamp(at[1], box.y, box.y + box.height)]]);
    context.stroke();
    Object.assign(context, { fillStyle: "#10141df0", strokeStyle: cssColor(color) });
    context.beginPath();
    context.roundRect(box.x, box.y, width, box.height, 6);
    context.fill();
    context.stroke();
    context.fillStyle = "#fff";
    for (const [i, line] of lines.entries()) context.fillText(line, box.x + width / 2, box.y + 12.5 + i * LINE_HEIGHT);
  }
}
