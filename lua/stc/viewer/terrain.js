// The bytes of a grid or a heightfield at one frame, and their geometry, in chunks so that an edit rebuilds little.
import { CellChunks } from "./cell_geometry.js";
import { HeightChunks } from "./height_geometry.js";
import { lastAt } from "./maths.js";
import { kindName } from "./shapes.js";
import { unpackBytes } from "./unpack.js";

export class Terrain {
  /** Each has the bytes that are not in place now: the old ones if it has been made, else the new. */
  edits = [];
  /** How many of the edits have been made. */
  version = 0;
  built = [];

  /** It begins as it was in the last frame. */
  constructor(runs) {
    this.bytes = unpackBytes(runs);
  }

  addEdits(frame, overwritten) {
    for (let i = 0; i < overwritten.length; i += 2) {
      this.version = this.edits.push({ frame, place: overwritten[i], bytes: unpackBytes([overwritten[i + 1]]) });
    }
  }

  versionAt(frame) {
    return lastAt(this.edits, frame) + 1;
  }

  swap(edit) {
    const { place, bytes } = edit;
    edit.bytes = this.bytes.slice(place, place + bytes.length);
    this.bytes.set(bytes, place);
    for (let i = 0; this.chunks && i < bytes.length; i++) {
      if (bytes[i] === edit.bytes[i]) continue;
      for (const chunk of this.chunks.touchedBy(place + i)) this.built[chunk] = undefined;
    }
  }

  seek(frame) {
    const wanted = this.versionAt(frame);
    while (this.version > wanted) this.swap(this.edits[--this.version]);
    while (this.version < wanted) this.swap(this.edits[this.version++]);
  }

  /** In its own space, which all the shapes that share it have in common. */
  geometries(shape) {
    this.chunks ??= new (kindName(shape) === "grid" ? CellChunks : HeightChunks)(this.bytes, shape.params);
    for (let chunk = 0; chunk < this.chunks.count; chunk++) this.built[chunk] ??= this.chunks.build(chunk);
    return this.built.filter((geometry) => geometry.triangles.length > 0);
  }
}
