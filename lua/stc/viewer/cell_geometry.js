// The faces of a grid's cells, but for those that a neighbour covers. Cell (0, 0, 0) is the unit cube.
import { Chunks, splitIndex } from "./chunks.js";
import { makeGeometry } from "./geometry.js";

// A larger grid has edges only where its faces do not go on flat.
const MOST_CELLS_WITH_EDGES = 300000;
const FULL_CELL = [
  [0, 0, 0],
  [1, 1, 1],
];
const FACE_CORNERS = [0, 1, 3, 2];
/** What lies beyond the edge after each of those corners: how many axes on from the face's own, and on which side. */
const BEYOND_EDGES = [
  [2, 0],
  [1, 1],
  [2, 1],
  [1, 0],
];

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

  boxBeside(cell, index, axis, side) {
    const isOutermost = cell[axis] === side * (this.cells[axis] - 1);
    return isOutermost ? null : this.boxes[this.bytes[index + (2 * side - 1) * this.strides[axis]]];
  }

  goesOnFlat(cell, index, axis, side, [turn, end]) {
    const [box, across] = [this.boxes[this.bytes[index]], (axis + turn) % 3];
    if (this.boxBeside(cell, index, across, end) !== box || !coversFace(box, box, across, end)) return false;
    return !coversFace(this.boxBeside(cell, index + (2 * end - 1) * this.strides[across], axis, side), box, axis, side);
  }

  addCell({ positions, triangles, edges }, cell, index) {
    const box = this.boxes[this.bytes[index]];
    const hasAllEdges = this.bytes.length <= MOST_CELLS_WITH_EDGES;
    for (let face = 0; face < 6; face++) {
      const axis = face >> 1;
      const side = face & 1;
      if (coversFace(this.boxBeside(cell, index, axis, side), box, axis, side)) continue;
      const first = positions.length / 3;
      addFace(positions, cell, box, axis, side);
      triangles.push(first, first + 1, first + 2, first, first + 2, first + 3);
      BEYOND_EDGES.forEach((beyond, i) => {
        if (hasAllEdges || !this.goesOnFlat(cell, index, axis, side, beyond))
          edges.push(first + i, first + ((i + 1) % 4));
      });
    }
  }

  build(chunk) {
    const [first, end] = this.rangeOf(chunk);
    const lists = { positions: [], triangles: [], edges: [] };
    for (let z = first[2]; z < end[2]; z++) {
      for (let y = first[1]; y < end[1]; y++) {
        for (let x = first[0]; x < end[0]; x++) {
          const index = x + y * this.strides[1] + z * this.strides[2];
          if (this.bytes[index]) this.addCell(lists, [x, y, z], index);
        }
      }
    }
    return { ...makeGeometry(lists.positions, lists.triangles, lists.edges), isSurface: true };
  }
}
