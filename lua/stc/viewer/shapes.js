// Puts a recorded shape into the world by stc's own rules of transform, so that what is drawn is what collides.
// The result is a list of pieces, { geometry, basis, origin }, or for a plane { plane: { normal, point, solid } }.
import { hullGeometry, meshGeometry, UNIT } from "./geometry.js";
import {
  AXES,
  addScaled,
  boxCenter,
  boxHalf,
  clamp,
  cross,
  dot,
  mapBasis,
  mapPoint,
  norm,
  reach,
  rotationBasis,
  scaledAxes,
  tangents,
  times,
  unit,
} from "./maths.js";

const FARTHEST_BOUND = 1e7;

/** From a position, an orientation and a scale in a row, an affine map that remembers its rotation, mirrors included. */
export function makeTransform(pose) {
  const [rotation, scale] = [rotationBasis(pose.slice(3, 7)), pose.slice(7, 10)];
  const basis = scaledAxes(rotation, scale);
  return { origin: pose.slice(0, 3), basis, rotation: scaledAxes(rotation, scale.map(Math.sign)) };
}

export function composeTransforms(outer, inner) {
  return {
    origin: mapPoint(outer, inner.origin),
    basis: mapBasis(outer.basis, inner.basis),
    rotation: mapBasis(outer.rotation, inner.rotation),
  };
}

function enclosingBox(origin, halfEdges, axes) {
  return [{ geometry: UNIT.box, origin, basis: axes.map((axis) => times(axis, reach(halfEdges, axis))) }];
}

/** The root of the largest eigenvalue of BᵀB, in the closed form for a symmetric 3 by 3 matrix. */
function largestStretch(basis) {
  const mean = basis.reduce((sum, column) => sum + dot(column, column), 0) / 3;
  const rest = basis.map((a, i) => basis.map((b, k) => dot(a, b) - (i === k ? mean : 0)));
  const spread = Math.sqrt(rest.reduce((sum, row) => sum + dot(row, row), 0) / 6);
  const cosine = clamp(dot(rest[0], cross(rest[1], rest[2])) / (2 * spread ** 3) || 0, -1, 1);
  return Math.sqrt(mean + 2 * spread * Math.cos(Math.acos(cosine) / 3));
}

function placeSphere({ center, radius }, transform) {
  const worldRadius = radius * largestStretch(transform.basis);
  const basis = transform.rotation.map((axis) => times(axis, worldRadius));
  return [{ geometry: UNIT.sphere, origin: mapPoint(transform, center), basis }];
}

function placeAabb(box, transform) {
  const halfEdges = scaledAxes(transform.basis, boxHalf(box));
  return enclosingBox(mapPoint(transform, boxCenter(box)), halfEdges, AXES);
}

function placePlane({ normal, point, solid }, transform) {
  const [u, v] = mapBasis(transform.basis, tangents(normal));
  return [{ plane: { normal: unit(cross(u, v)), point: mapPoint(transform, point), solid } }];
}

function placeObb({ center, half_extents, orientation }, transform) {
  const localAxes = rotationBasis(orientation);
  const halfEdges = scaledAxes(mapBasis(transform.basis, localAxes), half_extents);
  const origin = mapPoint(transform, center);
  const isSheared = halfEdges.some((edge, k) => Math.abs(dot(unit(edge), unit(halfEdges[(k + 1) % 3]))) > 1e-5);
  if (isSheared) return enclosingBox(origin, halfEdges, mapBasis(transform.rotation, localAxes));
  return [{ geometry: UNIT.box, origin, basis: halfEdges }];
}

/** The axis of a capsule, cylinder or cone, and a basis whose x and z take the largest stretch across it. */
function placeRod({ center, radius, orientation }, halfLength, transform) {
  const [x, y, z] = mapBasis(transform.basis, rotationBasis(orientation));
  const mean = (dot(x, x) + dot(z, z)) / 2;
  const worldRadius = radius * Math.sqrt(mean + Math.hypot(mean - dot(z, z), dot(x, z)));
  const [u, v] = tangents(unit(y)).map((side) => times(side, worldRadius));
  return { origin: mapPoint(transform, center), basis: [u, times(y, halfLength), v], axis: unit(y) };
}

/** The rod between the caps of a capsule that is scaled from tip to tip. */
function placeRodByTips(params, transform) {
  const { origin, basis, axis } = placeRod(params, params.height / 2, transform);
  const radius = Math.min(norm(basis[0]), norm(basis[1]));
  const [u, v] = tangents(axis).map((side) => times(side, radius));
  return { origin, axis, basis: [u, times(axis, norm(basis[1]) - radius), v] };
}

function placeCapsule(params, transform) {
  const { origin, basis, axis } = params.byTips
    ? placeRodByTips(params, transform)
    : placeRod(params, Math.max(0, params.height / 2 - params.radius), transform);
  const caps = [1, -1].map((side) => ({
    geometry: UNIT.dome,
    origin: addScaled(origin, basis[1], side),
    basis: [basis[0], times(axis, side * norm(basis[0])), basis[2]],
  }));
  return [{ geometry: UNIT.tube, origin, basis }, ...caps];
}

const asRod = (geometry) => (params, transform) => [{ geometry, ...placeRod(params, params.height / 2, transform) }];

const exactly = (build) => (_, transform, shape) => {
  shape.geometry ??= build(shape);
  return [{ geometry: shape.geometry, origin: transform.origin, basis: transform.basis }];
};

function placeTerrain(params, transform, shape) {
  const [origin, basis] = [mapPoint(transform, params.origin), mapBasis(transform.basis, params.basis)];
  return shape.terrain.geometries(shape).map((geometry) => ({ geometry, origin, basis }));
}

/** By shape type. */
const SHAPE_KINDS = [
  { name: "script-defined" },
  { name: "sphere", place: placeSphere },
  { name: "aabb", place: placeAabb },
  { name: "plane", place: placePlane },
  { name: "obb", place: placeObb },
  { name: "capsule", place: placeCapsule },
  { name: "cylinder", place: asRod(UNIT.cylinder) },
  { name: "hull", place: exactly(hullGeometry) },
  { name: "mesh", place: exactly(meshGeometry) },
  { name: "heightfield", place: placeTerrain },
  { name: "cone", place: asRod(UNIT.cone) },
  { name: "grid", place: placeTerrain },
];

export const kindName = (shape) => SHAPE_KINDS[shape.kind].name;
export const isScripted = (shape) => shape.kind === 0;
export const placeShape = (shape, transform) => SHAPE_KINDS[shape.kind].place(shape.params, transform, shape);

export function placeBounds(bounds) {
  const finite = bounds.map((value) => clamp(value, -FARTHEST_BOUND, FARTHEST_BOUND));
  const box = { min: finite.slice(0, 3), max: finite.slice(3, 6) };
  const basis = scaledAxes(AXES, boxHalf(box));
  return [{ geometry: UNIT.box, origin: boxCenter(box), basis, isBounds: true }];
}
