// The triangles of a heightfield, without its holes, and with walls if it is solid. Sample (x, z) lies at (x, height, z).
// Its bytes are a float32 for each sample, and then a bit for each cell that is a hole.
import { Chunks, splitIndex } from "./chunks.js";
import { MOST_TRIANGLES_WITH_EDGES, surfaceGeometry } from "./geometry.js";
import { norm } from "./maths.js";

// The walls have no lower end, so they are drawn this share of the field's width below its lowest point.
const WALL_DEPTH = 0.12;

export class HeightChunks extends Chunks {
  constructor(bytes, { size: [columns, , rows], basis, solid }) {
    super([columns - 1, 1, rows - 1], 64);
    Object.assign(this, { columns, solid });
    this.heights = new Float32Array(bytes.buffer, 0, columns * rows);
    this.holes = bytes.subarray(this.heights.byteLength);
    this.depth = (WALL_DEPTH * Math.max(columns * norm(basis[0]), rows * norm(basis[2]))) / (norm(basis[1]) || 1);
    this.bottom = this.heights.reduce((a, b) => Math.min(a, b)) - this.depth;
  }

  touchedBy(place) {
    const firstHole = 8 * (place - this.heights.byteLength);
    if (firstHole < 0) return this.around(splitIndex(place >> 2, [this.columns, 1]));
    return Array.from({ length: 8 }, (_, bit) => this.around(splitIndex(firstHole + bit, this.cells))).flat();
  }

  hasCell(x, z) {
    const [across, , deep] = this.cells;
    const cell = x + z * across;
    return x >= 0 && z >= 0 && x < across && z < deep && !((this.holes[cell >> 3] >> (cell & 7)) & 1);
  }

  build(chunk) {
    const [[left, , near], [right, , far]] = this.rangeOf(chunk);
    const [positions, triangles] = [[], []];
    for (let z = near; z <= far; z++) {
      for (let x = left; x <= right; x++) positions.push(x, this.heights[x + z * this.columns], z);
    }
    const below = (top) => {
      const y = Math.min(this.bottom, positions[3 * top + 1] - this.depth / 2);
      return positions.push(positions[3 * top], y, positions[3 * top + 2]) / 3 - 1;
    };
    const addWall = (from, to) => {
      const [underFrom, underTo] = [below(from), below(to)];
      triangles.push(from, to, underTo, from, underTo, underFrom);
    };
    const stride = right - left + 1;
    for (let z = near; z < far; z++) {
      for (let x = left; x < right; x++) {
        if (!this.hasCell(x, z)) continue;
        const first = x - left + (z - near) * stride;
        const [alongX, alongZ, last] = [first + 1, first + stride, first + stride + 1];
        triangles.push(first, alongZ, alongX, alongX, alongZ, last);
        if (!this.solid) continue;
        if (!this.hasCell(x - 1, z)) addWall(first, alongZ);
        if (!this.hasCell(x + 1, z)) addWall(alongX, last);
        if (!this.hasCell(x, z - 1)) addWall(first, alongX);
        if (!this.hasCell(x, z + 1)) addWall(alongZ, last);
      }
    }
    return surfaceGeometry(positions, triangles, 2 * this.heights.length <= MOST_TRIANGLES_WITH_EDGES);
  }
}
