// Drives the replays that recordings.lua wrote, as a user would. Run it with `make test-viewer`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

const { CHROMIUM, PLAYWRIGHT, REPLAYS } = process.env;
const { chromium } = createRequire(import.meta.url)(PLAYWRIGHT);
const browser = await chromium.launch({
  executablePath: CHROMIUM,
  args: ["--disable-quic", "--enable-unsafe-swiftshader"],
});
after(() => browser.close());

/** Runs `steps` on a replay, and fails on any error in the page or any request that it makes. */
function scenario(title, replay, steps, prepare = () => {}) {
  test(title, async () => {
    const page = await browser.newPage({ viewport: { width: 1200, height: 700 } });
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on(
      "console",
      (message) => /error|INVALID/i.test(message.type() + message.text()) && problems.push(message.text()),
    );
    page.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
    try {
      // Without a GPU, and on a busy machine, one frame can take seconds.
      page.setDefaultTimeout(120000);
      await page.addInitScript(prepare);
      const [name, hash = ""] = replay.split("#");
      await page.goto(`${pathToFileURL(`${REPLAYS}/${name}.html`)}#${hash}`);
      assert.deepEqual(problems, []);
      await steps(page);
      assert.deepEqual(problems, []);
    } finally {
      await page.close();
    }
  });
}

const settle = (page) => page.evaluate(() => new Promise(requestAnimationFrame));
const texts = (page, selector) => settle(page).then(() => page.locator(selector).allTextContents());
const frameShown = async (page) => Number.parseInt((await texts(page, "#frame"))[0], 10);
const screenshot = (page, name) => settle(page).then(() => page.screenshot({ path: `${REPLAYS}/${name}.png` }));
const screenPoint = (page, point) => settle(page).then(() => page.evaluate((at) => viewer.camera.project(at), point));

/** The scene's red, green, blue and alpha where a point of the world is seen. */
function colorAt(page, point) {
  return page.evaluate((at) => {
    viewer.draw();
    const [x, y] = viewer.camera.project(at);
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    context.drawImage(document.getElementById("scene"), -Math.round(x), -Math.round(y));
    return [...context.getImageData(0, 0, 1, 1).data];
  }, point);
}

async function checkColors(page) {
  await page.keyboard.press("g");
  const post = [10.7, 0.3, 0];
  const [red, green, blue, alpha] = await colorAt(page, post);
  assert.ok(alpha === 255 && red > 1.5 * green && red > 1.5 * blue, "the post has the second colour, red");
  await page.locator("#scrubber").fill("9");
  assert.ok((await colorAt(page, post))[1] > green + 20, "it lights up when touched");
  await page.click(".type:has-text('post')");
  assert.equal((await colorAt(page, post))[3], 0, "it is gone when its type is hidden");
  assert.deepEqual(await texts(page, ".event .count"), ["20", "21"]);
  await page.click(".type:has-text('post')");
  assert.equal((await colorAt(page, post))[3], 255);
}

function withoutWebGl() {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind) {
    return kind === "2d" ? getContext.call(this, kind) : null;
  };
}

scenario("colours by type, lights what touches, and hides types", "roll", async (page) => {
  assert.equal(await page.evaluate(() => viewer.renderer.constructor.name), "WebGlRenderer");
  await checkColors(page);
});

scenario("does the same without WebGL", "roll", checkColors, withoutWebGl);

scenario("lists the events, and a click jumps to one and marks its bodies", "roll", async (page) => {
  assert.deepEqual(await texts(page, ".event .count"), ["10", "14", "20", "21"]);
  assert.deepEqual(await texts(page, ".event .kind"), ["enter", "exit", "enter", "exit"]);
  await page.locator(".event").nth(2).click();
  assert.equal(await frameShown(page), 20);
  assert.deepEqual(await texts(page, ".card .name"), ["the ball", "the bomb"]);
  assert.match((await texts(page, ".card"))[1], /removed.*20\.5, 0, 0/);
  await page.keyboard.press("ArrowDown");
  assert.match((await texts(page, ".card"))[1], /not in the manager/);
  await page.keyboard.press("Escape");
  assert.deepEqual(await texts(page, ".card"), []);
  await page.fill("#search", "POST exit");
  assert.deepEqual(await texts(page, ".event .count"), ["14"]);
});

scenario("steps, scrubs and plays", "roll#frame=5", async (page) => {
  assert.equal(await frameShown(page), 5);
  for (const [key, frame] of Object.entries({
    ArrowRight: 6,
    "Shift+ArrowRight": 16,
    ArrowUp: 14,
    End: 30,
    Home: 1,
    ArrowLeft: 1,
  })) {
    await page.keyboard.press(key);
    assert.equal(await frameShown(page), frame, key);
  }
  await page.click("#forward");
  assert.equal(await frameShown(page), 2);
  await page.click("#scrubber");
  assert.ok([15, 16].includes(await frameShown(page)));
  await page.click("#play");
  await page.waitForFunction(() => viewer.frame === 29 && !viewer.isPlaying);
  await page.selectOption("#speed", "0.1");
  await page.focus("#play");
  await page.keyboard.press("Space");
  await page.waitForFunction(() => viewer.isPlaying && viewer.frame < 29);
  await page.keyboard.press("Space");
  assert.equal(await page.evaluate(() => viewer.isPlaying), false);
});

scenario("orbits, pans, zooms and picks", "roll", async (page) => {
  const post = [10.5, 0, 0];
  const drag = async (button) => {
    await page.mouse.move(400, 500);
    await page.mouse.down({ button });
    await page.mouse.move(440, 520);
    await page.mouse.up({ button });
  };
  const target = await page.evaluate(() => viewer.camera.target);
  const [start, postAtStart] = [await screenPoint(page, target), await screenPoint(page, post)];
  await drag("left");
  assert.notDeepEqual(await screenPoint(page, post), postAtStart);
  await drag("right");
  const panned = await screenPoint(page, target);
  assert.deepEqual(
    [0, 1].map((k) => Math.round(panned[k] - start[k])),
    [40, 20],
  );
  await page.mouse.wheel(0, -200);
  await page.waitForFunction((before) => viewer.camera.distance < 0.9 * before, start[2]);
  const [x, y] = await screenPoint(page, post);
  await page.mouse.click(x, y);
  assert.deepEqual(await texts(page, ".card .name"), ["the post"]);
});

scenario("starts a shortened recording from the state it had reached", "latest", async (page) => {
  assert.deepEqual(await texts(page, "#frame"), ["12 / 30"]);
  assert.match((await texts(page, "#census"))[0], /3 bodies · 1 touching pair/);
  assert.deepEqual(await texts(page, ".event .count"), ["14", "20", "21"]);
  assert.equal(await page.evaluate(() => viewer.replay.bodies[0].poseAt(0)[0]), 11);
});

scenario("puts every shape where stc has it", "shapes", async (page) => {
  await screenshot(page, "shapes");
  const expected = JSON.parse(readFileSync(`${REPLAYS}/shapes.json`, "utf8"));
  const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
  for (const [frame, { boxes, plane }] of expected.entries()) {
    // From the very corners that are drawn.
    const drawn = await page.evaluate((at) => {
      const boundsOf = (pieces) => {
        const along = (k) =>
          pieces.flatMap(({ geometry: { positions: p }, basis: [x, y, z], origin }) =>
            Array.from(
              { length: p.length / 3 },
              (_, i) => origin[k] + x[k] * p[3 * i] + y[k] * p[3 * i + 1] + z[k] * p[3 * i + 2],
            ),
          );
        return [Math.min, Math.max].flatMap((pick) => [0, 1, 2].map((k) => pick(...along(k))));
      };
      return viewer.replay.bodies
        .map((body) => body.placeAt(at).pieces)
        .map((pieces) => pieces[0].plane ?? boundsOf(pieces));
    }, frame);
    boxes.forEach((box, body) => {
      // A sphere, a capsule and a cylinder are drawn with 32 sides, which fall up to 1% of the radius short.
      const slack = [0, 5, 6, 13].includes(body)
        ? 0.005 * Math.hypot(...[0, 1, 2].map((k) => box[k + 3] - box[k]))
        : 1e-4;
      assert.ok(
        box.every((value, k) => Math.abs(value - drawn[body][k]) <= slack),
        `frame ${frame}, body ${body}: ${box} but ${drawn[body]}`,
      );
    });
    const { normal, point } = drawn.at(-1);
    assert.ok(Math.abs(dot(normal, plane.normal)) > 1 - 1e-5);
    assert.ok(Math.abs(dot(plane.normal, point) - dot(plane.normal, plane.point)) < 1e-4);
  }
  const hull = await page.evaluate(() => {
    const { positions, triangles } = viewer.replay.bodies[7].placeAt(0).pieces[0].geometry;
    return { corners: positions.length / 3, triangles: triangles.length / 3 };
  });
  assert.equal(hull.triangles, 2 * hull.corners - 4, "a closed hull, by Euler's formula");
});

scenario("keeps names, types and the title as text", "text", async (page) => {
  assert.equal(await page.title(), "</title></script><script>hacked = 1</script>");
  assert.deepEqual(await texts(page, ".type .name"), ["<!--<script>", "__proto__", "4", '"4"']);
  await page.click(".event");
  const names = ['<img src=x onerror="hacked = 1">', 'a\0b\\xFF\u2028é\\"%1 /* include main.js */'];
  assert.deepEqual(await texts(page, ".card .name"), names);
  assert.deepEqual(await page.evaluate(() => [typeof hacked, document.images.length]), ["undefined", 0]);
});

scenario("shows a body's tags and parent, as text", "family", async (page) => {
  await page.click(".event");
  const [lance, post] = await texts(page, ".card");
  assert.match(lance, /tags<i>long<\/i>, sharpparent<b>Ann<\/b>/);
  assert.doesNotMatch(post, /tags|parent/);
});

scenario("opens a recording of no frames", "empty", async (page) => {
  for (const key of ["Space", "ArrowRight", "ArrowDown", "f"]) await page.keyboard.press(key);
  assert.deepEqual(await texts(page, "#frame"), ["no frames"]);
  assert.ok(await page.isVisible("#no-events"));
});

scenario("frames a large level in spite of a stray body, and scrolls a long list", "large", async (page) => {
  assert.ok(await page.evaluate(() => viewer.camera.distance < 300 && viewer.events.length > 10000));
  await page.keyboard.press("End");
  await screenshot(page, "large");
  const rows = await texts(page, ".event .count");
  assert.ok(rows.length < 30 && rows.at(-1) === "50");
});

scenario(
  "draws every shape without WebGL",
  "shapes",
  async (page) => {
    await screenshot(page, "shapes-without-webgl");
    const centers = await page.evaluate(() => viewer.replay.bodies.map((body) => body.poseAt(0).slice(0, 3)));
    for (const solid of [0, 1, 2, 3, 5, 6, 7]) assert.equal((await colorAt(page, centers[solid]))[3], 255);
  },
  withoutWebGl,
);

scenario("shows the demo", "demo", async (page) => {
  await page.fill("#search", "ogre fireball enter");
  await page.locator(".event").nth(1).click();
  await page.fill("#search", "");
  await page.locator("#search").blur();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowUp");
  await page.mouse.move(0, 0);
  await screenshot(page, "demo");
  assert.equal((await texts(page, ".card")).length, 2);
});
