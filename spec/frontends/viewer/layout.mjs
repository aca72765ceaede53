// Text: that it stays text, and can be read.
import assert from "node:assert/strict";
import { scenario } from "./scenario.mjs";

scenario("keeps names, types, tags, materials, notes and the title as text", "text", async (user) => {
  assert.equal(await user.page.title(), "</title></script><script>hacked = 1</script>");
  assert.deepEqual(await user.texts(".type .name"), ["<!--<script>", "__proto__", "4", '"4"']);
  await user.click(".row", "enter");
  const names = ['<img src=x onerror="hacked = 1">', 'a\0b\\xFF\u2028é\\"%1 /* include main.js */'];
  assert.deepEqual(await user.marked(), names);
  const { tags, shapes } = await user.facts(".card.body");
  assert.deepEqual([tags, shapes], ["<i>long</i>", "sphere “<u>edge</u>” (material <img src=x>)"]);
  await user.click(".row", "note");
  assert.equal(await user.text(".remark .name"), "</script><img src=x>");
  await user.click("#queries-tab");
  await user.click(".row");
  assert.equal((await user.facts(".query")).filter, '"<!--<script>"');
  assert.deepEqual(await user.read(() => [typeof hacked, document.querySelectorAll("img, i, u").length]), [
    "undefined",
    0,
  ]);
});

scenario("shows the whole of a long name", "long", async (user) => {
  await user.click(".row");
  await user.screenshot("long");
  const findCutTexts = () => {
    const isCut = (element) => {
      const range = document.createRange();
      range.selectNodeContents(element);
      const [text, own] = [range.getBoundingClientRect(), element.getBoundingClientRect()];
      return text.right > Math.min(own.right, innerWidth) + 1 || text.bottom > own.bottom + 2;
    };
    return [...document.querySelectorAll(".name, h1, dd")].filter(isCut).map((element) => element.textContent);
  };
  assert.deepEqual(await user.read(findCutTexts), []);
  assert.equal((await user.texts(".name")).filter((text) => text.endsWith("after the siege")).length, 2);
});

scenario(
  "keeps the list and every control within reach in a narrow window",
  "roll",
  async (user) => {
    await user.click(".row", "14");
    assert.equal(await user.frame(), 14);
    assert.ok((await user.rowsInSight()).length >= 3, "the cards do not crowd it out");
    await user.screenshot("narrow");
    await user.click("#next-event");
    assert.equal(await user.frame(), 20);
    for (const control of ["#faster", "#rays", ".card dd", ".type", "#bodies-tab"]) await user.click(control);
    assert.ok(await user.read(() => document.documentElement.scrollWidth <= innerWidth));
  },
  { width: 500, height: 620 },
);

/** The texts whose contrast, as WCAG 2 defines it, is below 4.5. One over the 3D view must have a ground of its own. */
function findFaintTexts() {
  const parse = (color) => color.match(/[\d.]+/g).map(Number);
  const linear = (part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
  const luminance = (color) =>
    [0.2126, 0.7152, 0.0722].reduce((sum, weight, k) => sum + weight * linear(color[k] / 255), 0.05);
  const isFaint = (element) => {
    const color = parse(getComputedStyle(element, element.placeholder ? "::placeholder" : null).color);
    let ground;
    for (let at = element; at; at = at.parentElement) {
      const { opacity, backgroundColor } = getComputedStyle(at);
      if (opacity !== "1" || (!ground && at.id === "stage")) return true;
      if (parse(backgroundColor).length === 3) ground ??= parse(backgroundColor);
    }
    const ratio = luminance(color) / luminance(ground);
    return color.length > 3 || Math.max(ratio, 1 / ratio) < 4.5;
  };
  const hasText = (element) => element.placeholder || [...element.childNodes].some((node) => node.data?.trim());
  const shown = [...document.querySelectorAll("body *")].filter(
    (element) => element.checkVisibility() && hasText(element),
  );
  return shown.filter(isFaint).map((element) => element.outerHTML);
}

scenario(
  "gives all text a contrast of 4.5 to 1",
  "demo",
  async (user) => {
    assert.deepEqual(await user.read(findFaintTexts), []);
    await user.click(".type", "frost");
    for (const tab of ["#events-tab", "#queries-tab", "#bodies-tab"]) {
      await user.click(tab);
      await user.press("ArrowDown", "ArrowDown", "ArrowLeft");
      assert.deepEqual(await user.read(findFaintTexts), [], tab);
    }
  },
  { hasWebGl: false },
);

// The manual's picture.
scenario(
  "shows the demo",
  "demo",
  async (user) => {
    await user.search("ogre fireball enter");
    await user.press("ArrowDown", "ArrowDown");
    await user.search("");
    await user.press("Escape");
    await user.page.mouse.move(0, 0);
    await user.screenshot("demo");
    assert.equal((await user.marked()).length, 2);
  },
  { width: 1200, height: 760 },
);
