// Draws a scene where there is no WebGL: flat triangles on a 2D canvas, the farthest first.
import { beginPainting, cssColor, tracePath } from "./canvas.js";
import { addScaled, cross, dot, mapPoint, pointAt, sub, times, unit } from "./maths.js";
import { LAYER, SHOWING, SUNLIGHT } from "./styles.js";

const MOST_TRIANGLES = 60000;

const normalOf = ([a, b, c]) => unit(cross(sub(b, a), sub(c, a)));

function faceColor({ fill, glow }, corners, camera) {
  const normal = normalOf(corners);
  const facing = dot(normal, SUNLIGHT) * Math.sign(dot(normal, sub(camera.eye, corners[0])));
  const lit = times(fill, 0.62 + 0.33 * facing);
  return cssColor(addScaled(lit, sub(glow, lit), 0.35 * glow[3]), fill[3]);
}

function partsEyeFrom(point, corners, camera) {
  const side = (other) => dot(normalOf(corners), sub(other, corners[0]));
  return side(camera.eye) * side(point) < 0;
}

function strokesOf({ piece, style, layer }, sights, camera, stride) {
  const { positions, triangles, edges, isGrid, isSurface } = piece.geometry;
  const corners = Array.from({ length: positions.length / 3 }, (_, i) => mapPoint(piece, pointAt(positions, i)));
  const projected = corners.map((corner) => camera.project(corner));
  const strokes = [];
  const addStroke = (indices, color, nearer) => {
    const points = indices.map((index) => projected[index]);
    if (points.includes(null)) return;
    const depth = (points.reduce((sum, point) => sum + point[2], 0) / points.length) * nearer;
    strokes.push({ points, color, layer, depth: isGrid ? Number.MAX_VALUE : depth });
  };
  const step = isSurface ? stride : 1;
  for (let i = 0; !isGrid && i < triangles.length / 3; i += step) {
    const indices = pointAt(triangles, i);
    const face = indices.map((index) => corners[index]);
    if (layer === LAYER.cut && sights.some(({ center }) => partsEyeFrom(center, face, camera))) continue;
    addStroke(indices, faceColor(style, face, camera), 1);
  }
  const edgeColor = cssColor(style.edge.slice(0, 3), style.edge[3]);
  for (let i = 0; i < edges.length; i += 2 * step) addStroke([edges[i], edges[i + 1]], edgeColor, 0.995);
  return strokes;
}

export class Painter {
  constructor(context) {
    this.context = context;
  }

  paint(strokes) {
    const { context } = this;
    for (const { points, color, layer } of strokes) {
      context.fillStyle = color;
      context.strokeStyle = color;
      tracePath(context, points);
      if (points.length === 3) context.fill();
      // An outline closes the hairline cracks between triangles.
      if (points.length === 2 || layer < LAYER.grid) context.stroke();
    }
  }

  draw({ items, sights }, camera) {
    const { context } = this;
    const total = items.reduce((sum, item) => sum + item.piece.geometry.triangles.length / 3, 0);
    const strokes = items.flatMap((item) => strokesOf(item, sights, camera, Math.ceil(total / MOST_TRIANGLES) || 1));
    strokes.sort((a, b) => b.depth - a.depth);
    beginPainting(context, camera.width, camera.height);
    context.lineJoin = "round";
    this.paint(strokes);
    for (const [layer, showing] of SHOWING) {
      context.globalAlpha = showing;
      if (layer !== LAYER.still) this.paint(strokes.filter((stroke) => stroke.layer === layer));
    }
    context.globalAlpha = 1;
  }
}
