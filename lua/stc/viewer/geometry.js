// Triangles and edges to draw. Every body with a shape shares that shape's geometry, and primitives share unit ones.
import { dot, pointAt, sub, tangents, unit } from "./maths.js";
import { unpackNumbers } from "./unpack.js";

export const MOST_TRIANGLES_WITH_EDGES = 30000;
export const GRID_CELLS = 80;

export function makeGeometry(positions, triangles, edges, normals) {
  const box = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
  for (let i = 0; i < positions.length; i++) {
    box.min[i % 3] = Math.min(box.min[i % 3], positions[i]);
    box.max[i % 3] = Math.max(box.max[i % 3], positions[i]);
  }
  return {
    box,
    positions: Float32Array.from(positions),
    triangles: Uint32Array.from(triangles),
    edges: Uint32Array.from(edges),
    // Where a normal is zero, the face is shaded flat.
    normals: normals ? Float32Array.from(normals) : new Float32Array(positions.length),
  };
}

/** Turns a profile round the y axis. A ring is [radius, y, normal's radius, normal's y, has an edge]. */
function lathe(sides, rings, hasMeridians) {
  const [positions, normals, triangles, edges] = [[], [], [], []];
  rings.forEach(([radius, y, normalRadius, normalY, hasEdge], ring) => {
    for (let side = 0; side < sides; side++) {
      const [cos, sin] = [Math.cos, Math.sin].map((wave) => wave((2 * Math.PI * side) / sides));
      positions.push(radius * cos, y, radius * sin);
      normals.push(normalRadius * cos, normalY, normalRadius * sin);
      const here = ring * sides + side;
      const next = ring * sides + ((side + 1) % sides);
      if (hasEdge) edges.push(here, next);
      if (ring === 0) continue;
      triangles.push(here - sides, here, next, here - sides, next, next - sides);
      if (hasMeridians && side % (sides / 4) === 0) edges.push(here - sides, here);
    }
  });
  return makeGeometry(positions, triangles, edges, normals);
}

function arcRings(sides, firstStep, lastStep) {
  return Array.from({ length: lastStep - firstStep + 1 }, (_, i) => {
    const angle = (2 * Math.PI * (firstStep + i)) / sides;
    return [Math.cos(angle), Math.sin(angle), Math.cos(angle), Math.sin(angle), firstStep + i === 0];
  });
}

function unitBox() {
  const corners = Array.from({ length: 8 }, (_, i) => [1, 2, 4].map((bit) => (i & bit ? 1 : -1)));
  const faces = [0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6];
  const triangles = [0, 4, 8, 12, 16, 20].flatMap((face) => [0, 1, 2, 0, 2, 3].map((k) => faces[face + k]));
  const edges = corners.flatMap((_, i) => [1, 2, 4].flatMap((bit) => (i & bit ? [] : [i, i | bit])));
  return makeGeometry(corners.flat(), triangles, edges);
}

function unitGrid() {
  const positions = [-1, 0, -1, 1, 0, -1, 1, 0, 1, -1, 0, 1];
  const edges = [];
  for (let line = 0; line <= GRID_CELLS; line++) {
    const at = (2 * line) / GRID_CELLS - 1;
    const first = positions.length / 3;
    positions.push(at, 0, -1, at, 0, 1, -1, 0, at, 1, 0, at);
    // Every fifth line is drawn twice, and so stronger.
    for (let copy = line % 5 ? 1 : 2; copy > 0; copy--) edges.push(first, first + 1, first + 2, first + 3);
  }
  return { ...makeGeometry(positions, [0, 1, 2, 0, 2, 3], edges), isGrid: true };
}

const TUBE_RINGS = [-1, 1].map((y) => [1, y, 1, 0, true]);
const capRings = (y) => [0, 1].map((radius) => [radius, y, 0, y, false]);
const SLANT = [2, 1].map((part) => part / Math.sqrt(5));
const CONE_RINGS = [...capRings(-1), [1, -1, ...SLANT, true], [0, 1, ...SLANT, false]];

const round = (build) => ({ ...build(32), coarse: build(12) });

export const UNIT = {
  box: unitBox(),
  grid: unitGrid(),
  sphere: round((sides) => lathe(sides, arcRings(sides, -sides / 4, sides / 4), true)),
  dome: round((sides) => lathe(sides, arcRings(sides, 0, sides / 4), true)),
  tube: round((sides) => lathe(sides, TUBE_RINGS, true)),
  cylinder: round((sides) => lathe(sides, [...capRings(-1), ...TUBE_RINGS, ...capRings(1).reverse()], false)),
  cone: round((sides) => lathe(sides, CONE_RINGS, false)),
  dot: makeGeometry(
    [1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1],
    [0, 2, 4, 4, 2, 1, 1, 2, 5, 5, 2, 0, 4, 3, 0, 1, 3, 4, 5, 3, 1, 0, 3, 5],
    [],
  ),
};

export function surfaceGeometry(positions, triangles, hasEdges) {
  const edges = [];
  const seen = new Set();
  for (let i = 0; hasEdges && i < triangles.length; i++) {
    const [from, to] = [triangles[i], triangles[i % 3 === 2 ? i - 2 : i + 1]];
    const key = Math.min(from, to) * positions.length + Math.max(from, to);
    if (!seen.has(key)) edges.push(from, to);
    seen.add(key);
  }
  return { ...makeGeometry(positions, triangles, edges), isSurface: true };
}

export function meshGeometry({ params, indices }) {
  const triangles = indices.map((index) => index - 1);
  return surfaceGeometry(unpackNumbers(params.vertices), triangles, indices.length <= 3 * MOST_TRIANGLES_WITH_EDGES);
}

/** Finds the faces between a convex hull's edges, by always taking the next edge round a corner. */
function facesBetween(positions, edges) {
  const corners = Array.from({ length: positions.length / 3 }, (_, i) => pointAt(positions, i));
  const inside = [0, 1, 2].map((k) => corners.reduce((sum, corner) => sum + corner[k], 0) / corners.length);
  const neighbours = corners.map(() => []);
  edges.forEach((corner, i) => {
    neighbours[corner].push(edges[i ^ 1]);
  });
  neighbours.forEach((list, i) => {
    const [u, v] = tangents(unit(sub(corners[i], inside)));
    const angleTo = (other) => Math.atan2(...[v, u].map((axis) => dot(sub(corners[other], corners[i]), axis)));
    list.sort((a, b) => angleTo(a) - angleTo(b));
  });
  const triangles = [];
  const walked = new Set();
  edges.forEach((first, i) => {
    let [from, to] = [first, edges[i ^ 1]];
    while (!walked.has(from * corners.length + to)) {
      walked.add(from * corners.length + to);
      if (from !== first && to !== first) triangles.push(first, from, to);
      const around = neighbours[to];
      [from, to] = [to, around[(around.indexOf(from) + 1) % around.length]];
    }
  });
  return triangles;
}

export function hullGeometry({ params: { wireframe } }) {
  const positions = [];
  const indices = new Map();
  const edges = Array.from({ length: wireframe.length / 3 }, (_, i) => {
    const corner = pointAt(wireframe, i);
    const key = String(corner);
    if (!indices.has(key)) indices.set(key, positions.push(...corner) / 3 - 1);
    return indices.get(key);
  });
  return makeGeometry(positions, facesBetween(positions, edges), edges);
}
