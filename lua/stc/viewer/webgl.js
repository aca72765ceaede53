// Draws a scene with WebGL 2: one instanced call for each geometry in each pass.
import { FOCAL_LENGTH, NEAR_SHARE } from "./camera.js";
import { sub, tangents, times } from "./maths.js";
import { FRAGMENT_SHADER, PASS, VERTEX_SHADER } from "./shaders.js";
import { LAYER, SHOWING, SUNLIGHT } from "./styles.js";

const SHADOW_SIZE = 2048;
const VECTORS_PER_INSTANCE = 7;
// The share of the way to the eye by which edges come forward and grids stand back, lest they fight with faces.
const LIFT = 0.0012;
// The depth in clip space of what is infinitely far, so that nothing is too far to be drawn.
const HORIZON = 0.99999;
const MOST_IDLE_UPLOADS = 64;

const columnMajor = (rows) => [0, 1, 2, 3].flatMap((column) => rows.map((row) => row[column]));

function viewMatrix(camera) {
  const near = camera.distance * NEAR_SHARE;
  return columnMajor([
    [...times(camera.right, (FOCAL_LENGTH * camera.height) / camera.width), 0],
    [...times(camera.up, FOCAL_LENGTH), 0],
    [...times(camera.back, -HORIZON), HORIZON * camera.distance - (1 + HORIZON) * near],
    [...times(camera.back, -1), camera.distance],
  ]);
}

function shadowMatrix(camera) {
  const rows = [...tangents(SUNLIGHT), times(SUNLIGHT, -0.5)].map((axis) => [...times(axis, 1 / camera.distance), 0]);
  return columnMajor([...rows, [0, 0, 0, 1]]);
}

/** Groups items by geometry, and packs each group's matrices and styles. */
function makeBatches(items, target) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(item.piece.geometry)) groups.set(item.piece.geometry, []);
    groups.get(item.piece.geometry).push(item);
  }
  return [...groups].map(([geometry, members]) => {
    const instances = new Float32Array(members.length * VECTORS_PER_INSTANCE * 4);
    members.forEach(({ piece, style }, i) => {
      const vectors = [...piece.basis, [...sub(piece.origin, target), 1], style.fill, style.edge, style.glow];
      vectors.forEach((vector, k) => {
        instances.set(vector, (i * VECTORS_PER_INSTANCE + k) * 4);
      });
    });
    return { geometry, instances, count: members.length };
  });
}

export class WebGlRenderer {
  constructor(gl) {
    this.gl = gl;
    this.uploaded = new Map();
    this.instanceBuffer = gl.createBuffer();
    this.program = gl.createProgram();
    this.compile(gl.VERTEX_SHADER, VERTEX_SHADER);
    this.compile(gl.FRAGMENT_SHADER, FRAGMENT_SHADER);
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(this.program));
    gl.useProgram(this.program);
    gl.enable(gl.DEPTH_TEST);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    // A texture cannot be bound while it is drawn to, so a blank one stands in.
    this.blankMap = this.makeDepthTexture(1);
    this.shadowMap = this.makeDepthTexture(SHADOW_SIZE);
    this.shadowTarget = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.shadowTarget);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, this.shadowMap, 0);
  }

  compile(kind, source) {
    const shader = this.gl.createShader(kind);
    this.gl.shaderSource(shader, source);
    this.gl.compileShader(shader);
    this.gl.attachShader(this.program, shader);
  }

  makeDepthTexture(size) {
    const { gl } = this;
    const texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, size, size);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    return texture;
  }

  uniform(name) {
    return this.gl.getUniformLocation(this.program, name);
  }

  upload(geometry) {
    const { gl } = this;
    const buffers = [];
    const fill = (target, data) => {
      const buffer = gl.createBuffer();
      buffers.push(buffer);
      gl.bindBuffer(target, buffer);
      gl.bufferData(target, data, gl.STATIC_DRAW);
      return buffer;
    };
    const vertexArray = gl.createVertexArray();
    gl.bindVertexArray(vertexArray);
    [geometry.positions, geometry.normals].forEach((data, location) => {
      fill(gl.ARRAY_BUFFER, data);
      gl.enableVertexAttribArray(location);
      gl.vertexAttribPointer(location, 3, gl.FLOAT, false, 0, 0);
    });
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instanceBuffer);
    for (let k = 0; k < VECTORS_PER_INSTANCE; k++) {
      gl.enableVertexAttribArray(2 + k);
      gl.vertexAttribPointer(2 + k, 4, gl.FLOAT, false, VECTORS_PER_INSTANCE * 16, k * 16);
      gl.vertexAttribDivisor(2 + k, 1);
    }
    const [triangles, edges] = [geometry.triangles, geometry.edges].map((data) => fill(gl.ELEMENT_ARRAY_BUFFER, data));
    this.uploaded.set(geometry, { vertexArray, triangles, edges, buffers });
  }

  /** Each edit of terrain makes new geometry, so the old must not pile up. */
  dropIdleUploads(items) {
    const used = new Set(items.map((item) => item.piece.geometry));
    if (this.uploaded.size <= used.size + MOST_IDLE_UPLOADS) return;
    for (const [geometry, { vertexArray, buffers }] of this.uploaded) {
      if (used.has(geometry)) continue;
      this.gl.deleteVertexArray(vertexArray);
      for (const buffer of buffers) this.gl.deleteBuffer(buffer);
      this.uploaded.delete(geometry);
    }
  }

  drawPass(batches, pass, { writesDepth = false, depthTest = this.gl.LEQUAL, lift = 0, isCut = false } = {}) {
    const { gl } = this;
    const [list, mode] = pass === PASS.edges ? ["edges", gl.LINES] : ["triangles", gl.TRIANGLES];
    gl.uniform1i(this.uniform("pass"), pass);
    gl.uniform1i(this.uniform("isCut"), isCut ? 1 : 0);
    gl.depthMask(writesDepth);
    gl.depthFunc(depthTest);
    gl.uniform1f(this.uniform("lift"), lift);
    for (const { geometry, instances, count } of batches) {
      if (!this.uploaded.has(geometry)) this.upload(geometry);
      const buffers = this.uploaded.get(geometry);
      gl.uniform1i(this.uniform("isGrid"), geometry.isGrid ? 1 : 0);
      gl.bindVertexArray(buffers.vertexArray);
      gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, buffers[list]);
      gl.bindBuffer(gl.ARRAY_BUFFER, this.instanceBuffer);
      gl.bufferData(gl.ARRAY_BUFFER, instances, gl.STREAM_DRAW);
      gl.drawElementsInstanced(mode, geometry[list].length, gl.UNSIGNED_INT, 0, count);
    }
  }

  begin(target, texture, width, height, matrix) {
    const { gl } = this;
    gl.bindTexture(gl.TEXTURE_2D, texture);
    gl.bindFramebuffer(gl.FRAMEBUFFER, target);
    gl.viewport(0, 0, width, height);
    gl.depthMask(true);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.uniformMatrix4fv(this.uniform("toClip"), false, matrix);
  }

  draw({ items, sights }, camera) {
    const { gl } = this;
    this.dropIdleUploads(items);
    const batchesOf = (layer) =>
      makeBatches(
        items.filter((item) => item.layer === layer),
        camera.target,
      );
    const layers = Object.values(LAYER).map(batchesOf);
    const solids = layers.slice(0, LAYER.grid).flat();
    const holes = new Float32Array(8);
    holes.set(sights.flatMap(({ center, hole }) => [...sub(center, camera.target), hole]));
    gl.uniform4fv(this.uniform("sights"), holes);
    gl.uniform3fv(this.uniform("eye"), sub(camera.eye, camera.target));
    gl.uniform3fv(this.uniform("sun"), SUNLIGHT);
    gl.uniformMatrix4fv(this.uniform("toShadow"), false, shadowMatrix(camera));

    this.begin(this.shadowTarget, this.blankMap, SHADOW_SIZE, SHADOW_SIZE, shadowMatrix(camera));
    this.drawPass(layers.slice(LAYER.surface, LAYER.grid).flat(), PASS.shadow, { writesDepth: true });

    this.begin(null, this.shadowMap, gl.drawingBufferWidth, gl.drawingBufferHeight, viewMatrix(camera));
    this.drawPass(layers[LAYER.cut], PASS.faces, { writesDepth: true, isCut: true });
    this.drawPass(layers[LAYER.surface], PASS.faces, { writesDepth: true });
    for (const [layer, showing] of SHOWING) {
      gl.uniform1f(this.uniform("showing"), showing);
      this.drawPass(layers[layer], PASS.hidden, { depthTest: gl.GREATER });
      this.drawPass(layers[layer], PASS.faces, { writesDepth: true });
    }
    this.drawPass(layers[LAYER.grid], PASS.faces, { lift: -LIFT });
    this.drawPass(layers[LAYER.grid], PASS.edges, { lift: -LIFT });
    this.drawPass(layers[LAYER.seeThrough], PASS.faces, { lift: LIFT / 2 });
    this.drawPass([...solids, ...layers[LAYER.seeThrough]], PASS.edges, { lift: LIFT });
  }
}
