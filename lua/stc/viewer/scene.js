// Decides what is drawn, for either renderer. An item is a piece with a style and a layer, and maybe a body.
import { UNIT } from "./geometry.js";
import { gridPiece, groundPlane, planeKey } from "./ground.js";
import { AXES, norm, sub, times } from "./maths.js";
import { blocksSight, findSights } from "./sights.js";
import { GROUND_STYLE, LAYER, planeStyle, solidStyle, subjectStyle } from "./styles.js";

const SMALLEST_RADIUS_IN_PIXELS = 2.5;
const FINE_FROM_DOTS = 10;

/** A small body is drawn with fewer sides, and one too small to see as a dot. */
function visiblePieces({ pieces, box, center, radius }, camera) {
  if (!box || pieces.some((piece) => piece.plane)) return pieces;
  const dotRadius = SMALLEST_RADIUS_IN_PIXELS / camera.pixelsPerUnit(norm(sub(center, camera.eye)));
  if (radius >= FINE_FROM_DOTS * dotRadius) return pieces;
  if (radius >= dotRadius)
    return pieces.map((piece) => ({ ...piece, geometry: piece.geometry.coarse ?? piece.geometry }));
  return [{ geometry: UNIT.dot, origin: center, basis: AXES.map((axis) => times(axis, dotRadius)) }];
}

function layerOf(body, piece, style, { isInTheWay, isInSight }) {
  if (style.fill[3] < 1) return LAYER.seeThrough;
  if (piece.geometry.isSurface) return isInTheWay ? LAYER.cut : LAYER.surface;
  return isInSight ? LAYER.marked : body.everMoves ? LAYER.moving : LAYER.still;
}

function itemsOfBody(body, view, sights, camera) {
  const placed = body.placeAt(view.frame);
  const { type, state } = placed.look;
  if (type.isHidden) return [];
  const isInSight = sights.some((sight) => sight.body === body);
  const isInTheWay = !isInSight && sights.some((sight) => blocksSight(placed, sight));
  const mood = {
    isMarked: view.marked.includes(body),
    isTouching: view.world.touching.has(body),
    isGhost: (state !== "enabled" && state !== "removed") || !body.isPresent(view.frame),
  };
  return visiblePieces(placed, camera).map((piece) => {
    const { plane } = piece;
    if (plane) {
      const style = planeStyle(plane, type.color, mood, view.hasGrid);
      return { body, placed, plane, style, layer: LAYER.grid, urgency: 2 * mood.isMarked + mood.isTouching };
    }
    const isSeeThrough = view.isXray || body.isVolume || (isInTheWay && !piece.geometry.isSurface);
    const style = solidStyle(piece, type.color, { ...mood, isSeeThrough });
    return { body, placed, piece, style, isInTheWay, layer: layerOf(body, piece, style, { isInTheWay, isInSight }) };
  });
}

/** Levels often repeat one floor plane in every tile, and it is drawn once. */
function itemsOfPlanes(items, camera) {
  const planes = new Map();
  for (const item of items) {
    const key = item.plane && planeKey(item.plane);
    if (key && item.urgency > (planes.get(key)?.urgency ?? -1)) planes.set(key, item);
  }
  return [...planes.values()].map((item) => ({ ...item, piece: gridPiece(item.plane, camera) }));
}

/** What was swept or asked about. A walker is there in person, so it has a double only if its move is chosen. */
function itemsOfQuery(query, isChosen) {
  if (query.isMove && !isChosen) return [];
  const shares = query.isCast || query.isMove ? [0, 1] : [0];
  const pieces = shares.flatMap((share) => query.piecesAt(share)).filter((piece) => piece.geometry);
  return pieces.map((piece) => ({ piece, style: subjectStyle(query, isChosen), layer: LAYER.seeThrough }));
}

export function buildScene(view, camera) {
  const sights = findSights(view, camera);
  const bodies = [...new Set([...view.world.bodies, ...view.marked])];
  const ofBodies = bodies.flatMap((body) => itemsOfBody(body, view, sights, camera));
  const planes = itemsOfPlanes(ofBodies, camera);
  if (view.hasGrid && !planes.some(({ plane }) => Math.abs(plane.normal[1]) > 0.99)) {
    const piece = gridPiece(groundPlane(view.replay, view.frame), camera);
    planes.unshift({ piece, style: GROUND_STYLE, layer: LAYER.grid });
  }
  const subjects = view.shownQueries.flatMap((query) => itemsOfQuery(query, query === view.chosen));
  return { sights, items: [...ofBodies.filter((item) => !item.plane), ...subjects, ...planes] };
}
