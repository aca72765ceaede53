// Cuts a box of cells into cubes.

export class Chunks {
  constructor(cells, side) {
    Object.assign(this, { cells, side, counts: cells.map((count) => Math.ceil(count / side)) });
    this.count = this.counts[0] * this.counts[1] * this.counts[2];
  }

  /** The first cell of a chunk, and the one past its last. */
  rangeOf(chunk) {
    const first = splitIndex(chunk, this.counts).map((place) => place * this.side);
    return [first, first.map((place, k) => Math.min(place + this.side, this.cells[k]))];
  }

  /** The chunks of a cell and of its neighbours. */
  around(cell) {
    const [xs, ys, zs] = cell.map((place, k) =>
      [Math.max(place - 1, 0), Math.min(place + 1, this.cells[k] - 1)].map((end) => Math.floor(end / this.side)),
    );
    const chunks = [];
    for (let z = zs[0]; z <= zs[1]; z++) {
      for (let y = ys[0]; y <= ys[1]; y++) {
        for (let x = xs[0]; x <= xs[1]; x++) chunks.push(x + this.counts[0] * (y + this.counts[1] * z));
      }
    }
    return chunks;
  }
}

export const splitIndex = (index, [across, up]) => [
  index % across,
  Math.floor(index / across) % up,
  Math.floor(index / (across * up)),
];
