// Finding a body, and following it.
import assert from "node:assert/strict";
import { scenario } from "./scenario.mjs";

scenario("searches bodies by name, type or tag, and fits all with F", "ogres", async (user) => {
  const pebble = [0, 0, -9e4];
  assert.ok(!(await user.sees(pebble)), "at first, a stray is left out");
  await user.press("f");
  for (const point of [pebble, [300, 0, 0], [3600, 0, 0]]) assert.ok(await user.sees(point));
  assert.equal((await user.colorAt(pebble))[3], 255);
  await user.click("#bodies-tab");
  for (const [phrase, name] of Object.entries({ "ogre 1": "ogre 1", spell: "bolt 1", boss: "ogre 7" })) {
    await user.search(phrase);
    assert.deepEqual(await user.texts(".row .name"), [name]);
  }
  await user.press("Enter");
  assert.deepEqual(await user.marked(), ["ogre 7"]);
  assert.ok((await user.screenPoint([2100, 0, 0]))[2] < 100, "the camera has come near enough to see it");
});

scenario("picks a speck, a plane, a trigger and what that holds", "yard#frame=15", async (user) => {
  const picks = { "the speck": [1, 4, 0], "the floor": [-1, 0, 4], "the zone": [5.3, 3, -1], "the guest": [4, 1, 0] };
  for (const [name, point] of Object.entries(picks)) {
    await user.clickInWorld(point, { dx: 6 });
    assert.deepEqual(await user.marked(), [name]);
  }
  await user.clickInWorld([-5, 2.5, 1], { modifier: "Shift" });
  assert.deepEqual(await user.marked(), ["the guest", "the ramp"]);
});

async function followThroughWalls(user) {
  const isRed = ([red, , blue]) => red > 1.25 * blue;
  await user.clickInWorld([0, 0.7, -5]);
  assert.deepEqual(await user.marked(), ["the vase"]);
  await user.press("Escape");
  assert.ok(!isRed(await user.colorAt([-7.35, 1.2, 0])), "the room hides the hero");
  await user.clickInWorld([-7.5, 1, 0]);
  assert.deepEqual(await user.marked(), ["the hero"]);
  await user.press("f", "c");
  const middle = (await user.screenPoint([-7.5, 1, 0])).map(Math.round);
  for (const x of [-2.5, 2.5 - 1000, 7 - 1000]) {
    await user.press("Shift+ArrowRight");
    const at = await user.screenPoint([x, 1, 0]);
    assert.ok(Math.hypot(at[0] - middle[0], at[1] - middle[1]) < 3, `${at} at ${x}`);
    assert.ok(isRed(await user.colorAt([x + 0.2, 1.2, 0])), `nothing hides it at ${x}`);
    await user.clickInWorld([x, 1, 0]);
    assert.deepEqual(await user.marked(), ["the hero"]);
  }
  assert.ok((await user.inkAt([[6 - 1000, 1, 0]]))[0][3] > 0, "its trail goes on");
  await user.screenshot(`room-${await user.read(() => viewer.renderer.constructor.name)}`);
}

scenario("clicks, frames and follows a body in a closed room", "room", followThroughWalls);
scenario("follows the same without WebGL", "room", followThroughWalls, { hasWebGl: false });

scenario("shows all that it knows of a body", "family", async (user) => {
  await user.mark("the lance");
  assert.deepEqual(await user.facts(".card"), {
    type: "lance",
    continuous: "yes",
    tags: "long, sharp",
    position: "3, 1, 0",
    scale: "0.5, 0.5, 1.5",
    orientation: "0, 0.707, 0, 0.707 (90° about 0, 1, 0)",
    velocity: "1, 2, 3",
    parent: "Ann",
    ignores: "the post, the squire",
    touches: "none",
    shapes: "sphere",
  });
});
