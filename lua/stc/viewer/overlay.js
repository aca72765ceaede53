// What is drawn flat over the 3D view: sparks where pairs entered, the marked bodies' trails and labels, the axes.
import { AXES, boxCenter, dot, lastAt } from "./maths.js";
import { beginPainting, tracePath } from "./painter.js";
import { cssColor } from "./replay.js";
import { TOUCH_COLOR } from "./scene.js";

const SPARK_SECONDS = 0.4;
const TRAIL_SECONDS = 2;
const MOST_SPARKS = 24;
const LONGEST_LABEL = 40;
const AXIS_COLORS = ["#f0716f", "#7fd68a", "#6fa8f5"];

function drawSparks(context, replay, view, camera) {
  const life = Math.max(1, SPARK_SECONDS * replay.fps);
  const end = lastAt(view.events, view.frame) + 1;
  const start = Math.max(lastAt(view.events, view.frame - life) + 1, end - MOST_SPARKS);
  for (const { frame, kind, stay } of view.events.slice(start, end)) {
    const at = kind === "enter" && stay.point && camera.project(stay.point);
    if (!at) continue;
    const age = (view.frame - frame) / life;
    context.strokeStyle = cssColor(TOUCH_COLOR, 1 - age);
    context.fillStyle = context.strokeStyle;
    context.beginPath();
    context.arc(at[0], at[1], 7 + 14 * age, 0, 2 * Math.PI);
    context.stroke();
    context.beginPath();
    context.arc(at[0], at[1], 2.5, 0, 2 * Math.PI);
    context.fill();
  }
}

function drawTrail(context, body, from, to, camera) {
  const poses = body.poses.slice(Math.max(0, lastAt(body.poses, from)), lastAt(body.poses, to) + 1);
  context.strokeStyle = cssColor(body.lookAt(to).type.color, 0.9);
  context.setLineDash([3, 4]);
  tracePath(context, poses.map((pose) => camera.project(pose.numbers)).filter(Boolean));
  context.stroke();
  context.setLineDash([]);
}

/** The two labels of a pair lean apart: `side` is -1 or 1. */
function drawLabel(context, look, [x, y], side) {
  const text = look.label.length > LONGEST_LABEL ? `${look.label.slice(0, LONGEST_LABEL)}…` : look.label;
  const width = context.measureText(text).width + 18;
  const corner = [x + 22 * side, y - 44];
  context.strokeStyle = "#fffa";
  tracePath(context, [[x, y], corner]);
  context.stroke();
  const left = side > 0 ? corner[0] - 6 : corner[0] + 6 - width;
  context.fillStyle = "#10141df0";
  context.strokeStyle = cssColor(look.type.color);
  context.beginPath();
  context.roundRect(left, corner[1] - 24, width, 24, 6);
  context.fill();
  context.stroke();
  context.fillStyle = "#fff";
  context.fillText(text, left + width / 2, corner[1] - 11.5);
}

function drawAxes(context, camera) {
  const along = (axis, length) => [
    44 + dot(axis, camera.right) * length,
    camera.height - 44 - dot(axis, camera.up) * length,
  ];
  AXES.forEach((axis, k) => {
    context.strokeStyle = AXIS_COLORS[k];
    context.fillStyle = AXIS_COLORS[k];
    tracePath(context, [along(axis, 0), along(axis, 22)]);
    context.stroke();
    context.fillText("xyz"[k], ...along(axis, 31));
  });
}

export function drawOverlay(context, replay, view, camera) {
  beginPainting(context, camera.width, camera.height);
  Object.assign(context, { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  context.lineWidth = 1.5;
  drawSparks(context, replay, view, camera);
  const labels = [];
  for (const body of view.marked) {
    const { look, pose, box } = body.placeAt(view.frame);
    if (look.type.isHidden) continue;
    drawTrail(context, body, view.frame - TRAIL_SECONDS * replay.fps, view.frame, camera);
    const at = camera.project(box ? boxCenter(box) : pose);
    if (at) labels.push({ look, at });
  }
  labels.sort((a, b) => b.at[0] - a.at[0]);
  labels.forEach(({ look, at }, i) => {
    drawLabel(context, look, at, i === 0 ? 1 : -1);
  });
  drawAxes(context, camera);
}
