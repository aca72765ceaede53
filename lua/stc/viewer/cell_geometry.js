// The faces of a grid's cells, but for those that a neighbour covers. Cell (0, 0, 0) is the unit cube.
import { Chunks, splitIndex } from "./chunks.js";
import { makeGeometry } from "./geometry.js";

const MOST_CELLS_WITH_EDGES = 300000;
const FULL_CELL = [
  [0, 0, 0],
  [1, 1, 1],
];
const FACE_CORNERS = [0, 1, 3, 2];

/** Whether the neighbour on one side of a box, 0 or 1, lies against all of that face. A box is [min, max]. */
function coversFace(neighbour, box, axis, side) {
  if (!neighbour || box[side][axis] !== side || neighbour[1 - side][axis] !== 1 - side) return false;
  if (neighbour === box || neighbour === FULL_CELL) return true;
  return [0, 1, 2].every((k) => k === axis || (neighbour[0][k] <= box[0][k] && neighbour[1][k] >= box[1][k]));
}

function addFace(positions, cell, box, axis, side) {
  for (const corner of FACE_CORNERS) {
    for (let k = 0; k < 3; k++) {
      const turn = (k - axis + 3) % 3;
      positions.push(cell[k] + box[turn === 0 ? side : (corner >> (turn - 1)) & 1][k]);
    }
  }
}

export class CellChunks extends Chunks {
  constructor(bytes, { size, palette }) {
    super(size, 32);
    this.bytes = bytes;
    this.strides = [1, size[0], size[0] * size[1]];
    this.boxes = [null, ...Array(255).fill(FULL_CELL)];
    for (const [min, max, value] of palette) this.boxes[value] = [min, max];
  }

  touchedBy(place) {
    return this.around(splitIndex(place, this.cells));
  }

  addCell(positions, cell, index) {
    const { boxes, bytes, cells, strides } = this;
    const box = boxes[bytes[index]];
    for (let face = 0; face < 6; face++) {
      const [axis, side] = [face >> 1, face & 1];
      const isOutermost = cell[axis] === side * (cells[axis] - 1);
      const neighbour = !isOutermost && boxes[bytes[index + (2 * side - 1) * strides[axis]]];
      if (!coversFace(neighbour, box, axis, side)) addFace(positions, cell, box, axis, side);
    }
  }

  build(chunk) {
    const [first, end] = this.rangeOf(chunk);
    const [positions, triangles, edges] = [[], [], []];
    for (let z = first[2]; z < end[2]; z++) {
      for (let y = first[1]; y < end[1]; y++) {
        for (let x = first[0]; x < end[0]; x++) {
          const index = x + y * this.strides[1] + z * this.strides[2];
          if (this.bytes[index]) this.addCell(positions, [x, y, z], index);
        }
      }
    }
    for (let a = 0; a < positions.length / 3; a += 4) {
      const [b, c, d] = [a + 1, a + 2, a + 3];
      triangles.push(a, b, c, a, c, d);
      if (this.bytes.length <= MOST_CELLS_WITH_EDGES) edges.push(a, b, b, c, c, d, d, a);
    }
    return { ...makeGeometry(positions, triangles, edges), isSurface: true };
  }
}
