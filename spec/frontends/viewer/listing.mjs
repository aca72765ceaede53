// The lists of events and of queries.
import assert from "node:assert/strict";
import { scenario } from "./scenario.mjs";

scenario("lists the events, and a click jumps to one and marks its bodies", "roll", async (user) => {
  assert.deepEqual(await user.rowsInSight(), [
    "10 enter the ball the post",
    "14 exit the ball the post",
    "20 enter the ball the bomb",
    "21 exit the ball the bomb",
  ]);
  await user.click(".row", "20");
  assert.deepEqual([await user.frame(), await user.marked()], [20, ["the ball", "the bomb"]]);
  assert.match(await user.text(".card"), /They enter in this frame.*removed.*20\.5, 0, 0/s);
  await user.press("ArrowDown");
  assert.match(await user.text(".card"), /not in the manager/);
  await user.press("Escape");
  assert.deepEqual(await user.texts(".card"), []);
  await user.search("POST exit");
  assert.deepEqual(await user.texts(".row .count"), ["14"]);
});

scenario(
  "filters by a whole name, and keeps the list at the frame shown",
  "ogres#frame=145",
  async (user) => {
    assert.ok((await user.rowsInSight()).includes("145 enter bolt 1 ogre 1"));
    await user.search("ogre 1");
    assert.deepEqual([...new Set(await user.texts(".row .name"))], ["bolt 1", "ogre 1"]);
    assert.equal(await user.text("#events-tab .count"), "40");
    assert.ok((await user.rowsInSight()).includes("145 enter bolt 1 ogre 1"));
    await user.search("dragon");
    assert.match(await user.text("#no-rows:not([hidden])"), /^No events match/);
    await user.search("enter");
    assert.ok((await user.rowsInSight()).includes("145 enter bolt 1 ogre 1"));
    assert.deepEqual(await user.texts("#no-rows:not([hidden])"), []);
    await user.search("exit boss");
    assert.deepEqual([...new Set(await user.texts(".row .name, .row .kind"))], ["exit", "bolt 1", "ogre 7"]);
  },
  { hasWebGl: false },
);

scenario("brings the bodies of an event into view", "ogres", async (user) => {
  await user.click(".row", "ogre 1");
  await user.press("f");
  assert.ok(!(await user.sees([600, 0, 0])));
  await user.click(".row", "ogre 2");
  assert.ok((await user.sees([600, 0, 0])) && (await user.sees([600, 1, 0])));
  assert.equal((await user.colorAt([600, -0.3, 0]))[3], 255);
});

scenario("shows rays, sweeps, queries and moves, with what they hit", "casts#frame=2", async (user) => {
  assert.deepEqual(await user.rowsInSight(), ["2 note fired at the crate"]);
  const [hit, miss] = await user.inkAt([
    [-3.5, 1, 0],
    [5, 1.5, -0.5],
  ]);
  assert.ok(hit[1] > hit[0] + 50 && miss[0] > miss[1] + 50, "a hit is green, and a miss red");
  await user.click("#queries-tab");
  assert.deepEqual((await user.rowsInSight()).slice(0, 7), [
    "2 hit raycast → the crate",
    "2 miss raycast",
    "2 hit sweep sphere → the crate",
    "2 hit query sphere → the crate",
    "2 miss nearest",
    "2 no fit fits the walker",
    "2 hit move_by the walker → the floor the crate",
  ]);
  await user.click(".row", "raycast");
  const { hit: first } = await user.facts(".query");
  assert.equal(first, "the crate at -1, 1, 0; normal -1, 0, 0; fraction 0.417; shape “core”; material stone");
  await user.press("ArrowDown");
  await user.screenshot("queries");
  assert.deepEqual(await user.facts(".query"), {
    from: "-6, 1.5, -0.5",
    to: "6, 1.5, -0.5",
    length: "12",
    filter: '{ ignore = <the walker>, types = "Crate" }',
    result: "it missed",
  });
  await user.press("ArrowDown");
  assert.match((await user.facts(".query")).hit, /^the crate at 0, 1, 1; normal 0, 0, 1; fraction 0.5;/);
  await user.search("move_by");
  await user.click(".row");
  const { asked, moved, ground } = await user.facts(".query");
  assert.equal(asked, "-4, -0.1, 0");
  assert.ok(Math.abs(Number.parseFloat(moved) + 2.5) < 0.01 && ground.startsWith("the floor"), moved);
  await user.search("");
  await user.press("Escape", "Escape", "q");
  assert.equal((await user.inkAt([[5, 1.5, -0.5]]))[0][3], 0);
  await user.press("End");
  assert.match(await user.text("#census"), /1,000 queries · 250 more queries not recorded/);
});
