// Draws a scene with WebGL 2: one instanced call for each geometry in each pass.
import { FOCAL_LENGTH } from "./camera.js";
import { boxCenter, boxRadius, norm, sub, tangents, times } from "./maths.js";
import { SUNLIGHT } from "./scene.js";
import { FRAGMENT_SHADER, PASS, VERTEX_SHADER } from "./shaders.js";

const SHADOW_SIZE = 2048;
const VECTORS_PER_INSTANCE = 7;
// The share of the way to the eye by which edges come forward and grids stand back, lest they fight with faces.
const LIFT = 0.0012;

const columnMajor = (rows) => [0, 1, 2, 3].flatMap((column) => rows.map((row) => row[column]));

function viewMatrix(camera, stage) {
  const near = camera.distance / 40;
  const far = 8 * camera.distance + 4 * boxRadius(stage) + norm(sub(boxCenter(stage), camera.target));
  const slope = (far + near) / (far - near);
  return columnMajor([
    [...times(camera.right, (FOCAL_LENGTH * camera.height) / camera.width), 0],
    [...times(camera.up, FOCAL_LENGTH), 0],
    [...times(camera.back, -slope), slope * camera.distance - (2 * far * near) / (far - near)],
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
    const fill = (target, data) => {
      const buffer = gl.createBuffer();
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
    this.uploaded.set(geometry, { vertexArray, triangles, edges });
  }

  drawPass(batches, pass, { writesDepth = false, depthTest = this.gl.LEQUAL, lift = 0 } = {}) {
    const { gl } = this;
    const [list, mode] = pass === PASS.edges ? ["edges", gl.LINES] : ["triangles", gl.TRIANGLES];
    gl.uniform1i(this.uniform("pass"), pass);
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

  draw(items, camera, stage) {
    const { gl } = this;
    const layers = [[], [], [], []];
    for (const item of items) {
      const isSolid = item.style.fill[3] === 1;
      layers[item.piece.geometry.isGrid ? 2 : !isSolid ? 3 : item.body.poses.length > 1 ? 1 : 0].push(item);
    }
    const [still, moving, grids, seeThrough] = layers.map((layer) => makeBatches(layer, camera.target));
    gl.uniform3fv(this.uniform("eye"), sub(camera.eye, camera.target));
    gl.uniform3fv(this.uniform("sun"), SUNLIGHT);
    gl.uniformMatrix4fv(this.uniform("toShadow"), false, shadowMatrix(camera));

    this.begin(this.shadowTarget, this.blankMap, SHADOW_SIZE, SHADOW_SIZE, shadowMatrix(camera));
    this.drawPass([...still, ...moving], PASS.shadow, { writesDepth: true });

    this.begin(null, this.shadowMap, gl.drawingBufferWidth, gl.drawingBufferHeight, viewMatrix(camera, stage));
    this.drawPass(still, PASS.faces, { writesDepth: true });
    // What moves shows faintly through the scenery that hides it.
    this.drawPass(moving, PASS.hidden, { depthTest: gl.GREATER });
    this.drawPass(moving, PASS.faces, { writesDepth: true });
    this.drawPass(grids, PASS.faces, { lift: -LIFT });
    this.drawPass(grids, PASS.edges, { lift: -LIFT });
    this.drawPass(seeThrough, PASS.faces, { lift: LIFT / 2 });
    this.drawPass([...still, ...moving, ...seeThrough], PASS.edges, { lift: LIFT });
  }
}
