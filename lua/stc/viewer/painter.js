// Draws a scene where there is no WebGL: flat triangles on a 2D canvas, the farthest first.
import { addScaled, cross, dot, pointAt, sub, times, unit } from "./maths.js";
import { cssColor } from "./replay.js";
import { SUNLIGHT, worldCorners } from "./scene.js";

const MOST_TRIANGLES = 60000;

/** Clears a 2D canvas, and lets it be drawn on in CSS pixels. */
export function beginPainting(context, width, height) {
  context.setTransform(context.canvas.width / width, 0, 0, context.canvas.height / height, 0, 0);
  context.clearRect(0, 0, width, height);
}

export function tracePath(context, points) {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(x, y);
}

function faceColor({ fill, glow }, [a, b, c], camera) {
  const normal = unit(cross(sub(b, a), sub(c, a)));
  const facing = dot(normal, SUNLIGHT) * Math.sign(dot(normal, sub(camera.eye, a)));
  const lit = times(fill, 0.62 + 0.33 * facing);
  return cssColor(addScaled(lit, sub(glow, lit), 0.35 * glow[3]), fill[3]);
}

function strokesOf({ piece, style }, camera, stride) {
  const { triangles, edges, isGrid } = piece.geometry;
  const corners = worldCorners(piece);
  const projected = corners.map((corner) => camera.project(corner));
  const strokes = [];
  const addStroke = (indices, color, nearer) => {
    const points = indices.map((index) => projected[index]);
    if (points.includes(null)) return;
    const depth = isGrid
      ? Number.MAX_VALUE
      : (points.reduce((sum, point) => sum + point[2], 0) / points.length) * nearer;
    strokes.push({ points, color, depth, isOpaque: style.fill[3] === 1 });
  };
  const step = piece.geometry.isSurface ? stride : 1;
  for (let i = 0; !isGrid && i < triangles.length / 3; i += step) {
    const indices = pointAt(triangles, i);
    addStroke(
      indices,
      faceColor(
        style,
        indices.map((index) => corners[index]),
        camera,
      ),
      1,
    );
  }
  const edgeColor = cssColor(style.edge.slice(0, 3), style.edge[3]);
  for (let i = 0; i < edges.length; i += 2 * step) addStroke([edges[i], edges[i + 1]], edgeColor, 0.995);
  return strokes;
}

export class Painter {
  constructor(context) {
    this.context = context;
  }

  draw(items, camera) {
    const { context } = this;
    const total = items.reduce((sum, item) => sum + item.piece.geometry.triangles.length / 3, 0);
    const strokes = items.flatMap((item) => strokesOf(item, camera, Math.ceil(total / MOST_TRIANGLES) || 1));
    strokes.sort((a, b) => b.depth - a.depth);
    beginPainting(context, camera.width, camera.height);
    context.lineJoin = "round";
    for (const { points, color, isOpaque } of strokes) {
      context.fillStyle = color;
      context.strokeStyle = color;
      tracePath(context, points);
      if (points.length === 3) context.fill();
      // An outline closes the hairline cracks between triangles.
      if (points.length === 2 || isOpaque) context.stroke();
    }
  }
}
