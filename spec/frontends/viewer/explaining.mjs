// Why two bodies have no event.
import assert from "node:assert/strict";
import { scenario } from "./scenario.mjs";

const CAUSES = ["not continuous", "No rule", "ignored", "disabled", "teleported", "one family", "did not find"];

async function causesFor(user, first, second) {
  await user.mark(first, second);
  const text = await user.text(".why");
  return CAUSES.filter((cause) => text.includes(cause));
}

scenario("says why a shot went through a wall", "range#frame=8", async (user) => {
  await user.mark("tunneller");
  await user.click("#compare");
  await user.clickInWorld([0, 2, 7]);
  assert.match(
    await user.text(".why"),
    /“tunneller” changed sides of “the wall” between frames 5 and 6\. It is not continuous/,
  );
  await user.click(".link", "frame 6");
  assert.equal(await user.frame(), 6);
  await user.screenshot("why");
});

scenario(
  "gives each miss its own cause, and no other",
  "range#frame=8",
  async (user) => {
    const causes = {
      stranger: "No rule",
      exempt: "No rule",
      friend: "ignored",
      sleeper: "disabled",
      blinker: "teleported",
      wide: "did not find",
    };
    for (const [shot, cause] of Object.entries(causes))
      assert.deepEqual(await causesFor(user, shot, "the wall"), [cause], shot);
    assert.doesNotMatch(await user.text(".why"), /changed sides/, "one that flew past has not");
  },
  { hasWebGl: false },
);

scenario(
  "knows of families",
  "family",
  async (user) => {
    assert.deepEqual(await causesFor(user, "Ann", "the lance"), ["one family"]);
    assert.deepEqual(await causesFor(user, "the lance", "the squire"), ["ignored"]);
    await user.press("End");
    assert.match(await user.text(".why"), /“the lance” is hidden, since its ancestor “Ann” is disabled/);
  },
  { hasWebGl: false },
);
