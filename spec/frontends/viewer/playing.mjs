// Time, the camera and the keys.
import assert from "node:assert/strict";
import { scenario } from "./scenario.mjs";

scenario("steps, scrubs and plays", "roll#frame=5", async (user) => {
  assert.equal(await user.frame(), 5);
  const frames = { ArrowRight: 6, "Shift+ArrowRight": 16, ArrowUp: 14, End: 30, Home: 1, ArrowLeft: 1 };
  for (const [key, frame] of Object.entries(frames)) {
    await user.press(key);
    assert.equal(await user.frame(), frame, key);
  }
  await user.click("#forward");
  assert.equal(await user.frame(), 2);
  await user.click("#play");
  await user.page.waitForFunction(() => viewer.frame === 29 && !viewer.isPlaying);
  await user.click("#slower");
  await user.press("-", "-", "-");
  assert.equal(await user.text("#speed"), "0.1×");
  await user.press("Space");
  assert.ok(await user.read(() => viewer.isPlaying && viewer.frame < 29));
  await user.press("Space");
  assert.equal(await user.read(() => viewer.isPlaying), false);
});

scenario("has an address that opens at the frame shown", "roll", async (user) => {
  await user.click("#scrubber");
  const frame = await user.frame();
  assert.ok([15, 16].includes(frame));
  await user.page.waitForFunction((hash) => location.hash === hash, {}, `#frame=${frame}`);
  await user.page.goto(await user.read(() => location.href.replace("#", "?again#")));
  assert.equal(await user.frame(), frame);
});

scenario("orbits, pans, zooms and picks", "roll", async (user) => {
  const [{ mouse }, post] = [user.page, [10.5, 0, 0]];
  const drag = async (button) => {
    await mouse.move(300, 400);
    await mouse.down({ button });
    await mouse.move(340, 420);
    await mouse.up({ button });
  };
  const target = await user.read(() => viewer.camera.target);
  const [start, postAtStart] = [await user.screenPoint(target), await user.screenPoint(post)];
  await drag("left");
  assert.notDeepEqual(await user.screenPoint(post), postAtStart);
  await drag("right");
  const panned = await user.screenPoint(target);
  assert.deepEqual(
    [0, 1].map((k) => Math.round(panned[k] - start[k])),
    [40, 20],
  );
  await mouse.wheel({ deltaY: -200 });
  await user.page.waitForFunction((before) => viewer.camera.distance < 0.9 * before, {}, start[2]);
  await user.clickInWorld(post);
  assert.deepEqual(await user.marked(), ["the post"]);
});

scenario(
  "obeys the keys whichever control was clicked last",
  "roll",
  async (user) => {
    const state = () => user.read(() => [viewer.frame, viewer.isPlaying, viewer.isXray, viewer.speed, viewer.hasGrid]);
    for (const control of ["#grid", "#faster", "#scrubber", ".type", ".row", "#bodies-tab", "#search"]) {
      await user.click(control);
      const [, , , speed, hasGrid] = await state();
      await user.press("Home", "ArrowRight", "Space", "Space", "Home", "ArrowRight");
      if (control === "#search") await user.press("Escape");
      await user.press("x");
      assert.deepEqual(await state(), [1, false, true, speed, hasGrid], control);
      await user.press("x");
      if (control === ".type") await user.press("Enter");
    }
    await user.press("/");
    await user.page.keyboard.type("x f");
    assert.equal(await user.read(() => document.activeElement.value), "x f");
  },
  { hasWebGl: false },
);

scenario(
  "lets Tab reach every control, and Enter press it",
  "roll",
  async (user) => {
    await user.mark("the post");
    await user.click("#fit");
    const focused = () => user.read(() => document.activeElement.id || document.activeElement.classList[0]);
    const controls = await user.read(() =>
      [...document.querySelectorAll("button, input")].map((one) => one.id || one.classList[0]),
    );
    const reached = [await focused()];
    while (reached.at(-1) !== controls.at(-1) && reached.length <= controls.length) {
      await user.press("Tab");
      reached.push(await focused());
      if (reached.at(-1) === "xray") await user.press("Enter");
    }
    assert.deepEqual([...new Set(reached)], [...new Set(controls)]);
    assert.ok(await user.read(() => viewer.isXray), String(reached));
  },
  { hasWebGl: false },
);

scenario("starts a shortened recording from the state it had reached", "latest", async (user) => {
  assert.equal(await user.text("#frame"), "12 / 30");
  assert.match(await user.text("#census"), /3 bodies · 1 touching pair/);
  assert.deepEqual(await user.texts(".row .count"), ["14", "20", "21"]);
  await user.mark("the ball");
  assert.equal((await user.facts(".card")).position, "11, 0, 0");
});

scenario("opens a recording of no frames", "empty", async (user) => {
  await user.press("Space", "ArrowRight", "ArrowDown", "f", "c");
  assert.equal(await user.text("#frame"), "no frames");
  assert.match(await user.text("#no-rows:not([hidden])"), /^No enters or exits/);
});
