// What is drawn flat over the 3D view: queries, sparks where pairs entered, notes, trails, labels and the axes.
import { beginPainting, Pen, tracePath } from "./canvas.js";
import { drawLabels } from "./labels.js";
import { AXES, dot, lastAt } from "./maths.js";
import { drawQuery } from "./query_marks.js";
import { NOTE_COLOR, TOUCH_COLOR } from "./styles.js";
import { drawTrail, trailOf } from "./trail.js";

const SPARK_SECONDS = 0.4;
const MOST_SPARKS = 24;
const MOST_NOTE_LABELS = 4;
const AXIS_COLORS = ["#f58a88", "#7fd68a", "#86b7f8"];

/** The latest events that have a point, each with its age from 0 to 1. */
function findSparks({ replay, events, frame, chosen }) {
  const life = Math.max(1, SPARK_SECONDS * replay.fps);
  const end = lastAt(events, frame) + 1;
  const recent = new Set(events.slice(Math.max(lastAt(events, frame - life) + 1, end - MOST_SPARKS), end));
  if (chosen?.frame === frame) recent.add(chosen);
  return [...recent]
    .filter((event) => event.point)
    .map((event) => ({
      ...event,
      point: replay.carry(event.point, event.frame, frame),
      age: (frame - event.frame) / life,
    }));
}

function drawAxes(context, camera) {
  const along = (axis, length) => [
    44 + dot(axis, camera.right) * length,
    camera.height - 44 - dot(axis, camera.up) * length,
  ];
  context.fillStyle = "#12161fe6";
  context.beginPath();
  context.arc(...along(AXES[0], 0), 39, 0, 2 * Math.PI);
  context.fill();
  AXES.forEach((axis, k) => {
    Object.assign(context, { lineWidth: 1.5, strokeStyle: AXIS_COLORS[k], fillStyle: AXIS_COLORS[k] });
    tracePath(context, [along(axis, 0), along(axis, 20)]);
    context.stroke();
    context.fillText("xyz"[k], ...along(axis, 29));
  });
}

export function drawOverlay(context, view, camera) {
  beginPainting(context, camera.width, camera.height);
  Object.assign(context, { font: "600 12px system-ui, sans-serif", textAlign: "center", textBaseline: "middle" });
  const pen = new Pen(context, camera);
  for (const query of view.shownQueries) drawQuery(pen, query, query === view.chosen);
  const sparks = findSparks(view);
  for (const { kind, point, age } of sparks) {
    pen.use(kind === "note" ? NOTE_COLOR : TOUCH_COLOR, 1 - age);
    pen.circle(point, 7 + 14 * age, "stroke");
    pen.circle(point, 2.5, "fill");
  }
  const notes = sparks.filter(({ kind }) => kind === "note").slice(-MOST_NOTE_LABELS);
  const labels = notes.map(({ text, point }) => ({ text, point, color: NOTE_COLOR }));
  for (const body of view.marked) {
    const { look, center } = body.placeAt(view.frame);
    if (look.type.isHidden) continue;
    if (body.everMoves) drawTrail(pen, trailOf(view.replay, body, view.frame), look.type.color);
    labels.push({ text: look.label, point: center, color: look.type.color });
  }
  drawLabels(context, camera, labels);
  drawAxes(context, camera);
}
