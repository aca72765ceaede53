// What the 3D view shows.
import assert from "node:assert/strict";
import { scenario } from "./scenario.mjs";

const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

async function checkColors(user) {
  await user.press("g");
  const post = [10.7, 0.3, 0];
  const [red, green, blue, alpha] = await user.colorAt(post);
  assert.ok(alpha === 255 && red > 1.5 * green && red > 1.5 * blue, "the post has the second colour, red");
  await user.press("ArrowDown", "Escape");
  assert.ok((await user.colorAt(post))[1] > green + 20, "it lights up when touched");
  await user.click(".type", "post");
  assert.equal((await user.colorAt([11.2, 0, 0]))[3], 0, "it is gone when its type is hidden");
  assert.deepEqual(await user.texts(".row .count"), ["20", "21"]);
  await user.click(".type", "post");
  assert.equal((await user.colorAt(post))[3], 255);
}

scenario("colours by type, lights what touches, and hides types", "roll", checkColors);
scenario("colours the same without WebGL", "roll", checkColors, { hasWebGl: false });

/** From the very corners that are drawn: each body's bounds, or its plane. */
function drawnBounds(frame) {
  const along = ({ geometry: { positions: p }, basis: [x, y, z], origin }, k) =>
    Array.from(
      { length: p.length / 3 },
      (_, i) => origin[k] + x[k] * p[3 * i] + y[k] * p[3 * i + 1] + z[k] * p[3 * i + 2],
    );
  const boundsOf = (pieces) =>
    [Math.min, Math.max].flatMap((pick) => [0, 1, 2].map((k) => pick(...pieces.flatMap((piece) => along(piece, k)))));
  return viewer.replay.bodies
    .map((body) => body.placeAt(frame).pieces)
    .map((pieces) => pieces[0].plane ?? boundsOf(pieces));
}

scenario("puts every shape where stc has it", "shapes", async (user) => {
  await user.screenshot("shapes");
  for (const [frame, { boxes, plane }] of user.expected.entries()) {
    const drawn = await user.page.evaluate(drawnBounds, frame);
    boxes.forEach((box, body) => {
      // What is round is drawn with 32 sides, which fall up to 1% of the radius short.
      const diagonal = Math.hypot(...[0, 1, 2].map((k) => box[k + 3] - box[k]));
      const slack = [0, 5, 6, 13, 14].includes(body) ? 0.005 * diagonal : 1e-4;
      const agrees = box.every((value, k) => Math.abs(value - drawn[body][k]) <= slack);
      assert.ok(agrees, `frame ${frame}, body ${body}: ${box} but ${drawn[body]}`);
    });
    const { normal, point } = drawn.at(-1);
    assert.ok(Math.abs(dot(normal, plane.normal)) > 1 - 1e-5);
    assert.ok(Math.abs(dot(plane.normal, point) - dot(plane.normal, plane.point)) < 1e-4);
  }
  const hull = await user.read(() => {
    const { positions, triangles } = viewer.replay.bodies[7].placeAt(0).pieces[0].geometry;
    return { corners: positions.length / 3, triangles: triangles.length / 3 };
  });
  assert.equal(hull.triangles, 2 * hull.corners - 4, "a closed hull, by Euler's formula");
});

scenario(
  "draws every shape without WebGL",
  "shapes",
  async (user) => {
    await user.screenshot("shapes-without-webgl");
    const centers = await user.read(() => [0, 1, 2, 3, 5, 6, 7, 14].map((i) => viewer.replay.bodies[i].positionAt(0)));
    for (const [pixel] of await user.pixelsAt(centers)) assert.equal(pixel[3], 255);
  },
  { hasWebGl: false },
);

/** How far along each ray it first meets a triangle that is being drawn, or 1. No ray moves along z. */
function castAtDrawn(rays) {
  const sub = (a, b) => a.map((value, k) => value - b[k]);
  const volume = (a, b, c) =>
    [0, 1, 2].reduce((sum, k) => sum + a[k] * (b[(k + 1) % 3] * c[(k + 2) % 3] - b[(k + 2) % 3] * c[(k + 1) % 3]), 0);
  const triangles = viewer.scene.items
    .filter((item) => item.body)
    .flatMap(({ piece: { geometry, basis, origin } }) => {
      const corner = (i) =>
        origin.map((at, k) =>
          basis.reduce((sum, axis, n) => sum + axis[k] * geometry.positions[3 * geometry.triangles[i] + n], at),
        );
      return Array.from({ length: geometry.triangles.length / 3 }, (_, i) => [0, 1, 2].map((n) => corner(3 * i + n)));
    });
  return rays.map(([from, to]) => {
    const way = sub(to, from);
    const [left, right] = [Math.min(from[0], to[0]), Math.max(from[0], to[0])];
    const inReach = ([a, b, c]) =>
      Math.max(a[0], b[0], c[0]) >= left &&
      Math.min(a[0], b[0], c[0]) <= right &&
      Math.max(a[2], b[2], c[2]) >= from[2] &&
      Math.min(a[2], b[2], c[2]) <= from[2];
    const fractions = triangles.filter(inReach).map((corners) => {
      const [a, b, c] = corners.map((corner) => sub(corner, from));
      const sides = [volume(way, a, b), volume(way, b, c), volume(way, c, a)];
      const isThrough = sides.every((side) => side >= 0) || sides.every((side) => side <= 0);
      return (isThrough && volume(a, b, c) / (sides[0] + sides[1] + sides[2])) || 1;
    });
    return Math.min(1, ...fractions);
  });
}

scenario("draws grids and heightfields as they collide in each frame", "terrain", async (user) => {
  const { expected } = user;
  for (const key of ["Home", "ArrowRight", "End", "ArrowLeft", "ArrowLeft", "Home"]) {
    await user.press(key);
    const rays = expected[(await user.frame()) - 4];
    const drawn = await user.read(castAtDrawn, rays);
    assert.deepEqual(
      rays.filter((ray, i) => Math.abs(ray[2] - drawn[i]) > 1e-4),
      [],
      key,
    );
    if (key === "End") await user.screenshot("terrain");
  }
});

scenario("hides a plane's grid, and tells a ramp from a trigger", "yard#frame=15", async (user) => {
  await user.screenshot("yard");
  const roughness = async () => {
    const alphas = (await user.pixelsAt([[-1, 0, 4]], 8))[0].map((pixel) => pixel[3]);
    return Math.max(...alphas) - Math.min(...alphas);
  };
  assert.ok((await roughness()) > 20, "it has lines");
  await user.press("g");
  assert.ok((await roughness()) < 6, "it has none");
  assert.ok((await user.colorAt([-1, 0, 4]))[3] > 20, "the plane stays");
  assert.equal((await user.colorAt([-5, 2.5, 1]))[3], 255, "the ramp is solid");
  assert.ok((await user.colorAt([5, 3, -1]))[3] < 200, "the zone is not");
});

scenario("draws a shot that its callback removed where it struck", "range", async (user) => {
  await user.press("ArrowDown");
  assert.deepEqual([await user.frame(), await user.marked()], [6, ["the wall", "striker"]]);
  const { position, state } = await user.facts(".card.body + .card.body");
  assert.deepEqual([position, state], ["-0.35, 0, -4", "removed"]);
  await user.press("g", "x", "x");
  await user.click(".type", "wall");
  const [[atImpact], [beyond]] = await user.pixelsAt([
    [-0.35, 0, -4],
    [2, 0, -4],
  ]);
  assert.deepEqual([atImpact[3], beyond[3]], [255, 0]);
});

scenario("gives a trail a tick for each frame, and a break at a teleport", "range#frame=8", async (user) => {
  const onTrail = async (xs, z) => (await user.inkAt(xs.map((x) => [x, 0, z]))).map((pixel) => pixel[3]);
  await user.mark("tunneller");
  const [tick, between, acrossWall] = await onTrail([-10, -8, 0], -6);
  assert.ok(tick === 255 && between > 50 && between < 200 && acrossWall > 50, `${[tick, between, acrossWall]}`);
  await user.mark("blinker");
  await user.screenshot("trail");
  assert.deepEqual((await onTrail([-4, 0, 4], 4)).map(Boolean), [true, false, true]);
});

scenario("frames a large level in spite of a stray body, and scrolls a long list", "large", async (user) => {
  assert.ok(await user.read(() => viewer.camera.distance < 300 && viewer.events.length > 10000));
  await user.press("End");
  assert.match((await user.rowsInSight()).at(-1), /^50 /);
  assert.ok((await user.texts(".row")).length < 40);
});
