// What a person does with a replay and sees of it. Every action is a real click or key, and waits for the redraw.
import { readFileSync } from "node:fs";

const isModifier = (key) => ["Shift", "Control"].includes(key);

export class User {
  constructor(page, path, shotPrefix) {
    Object.assign(this, { page, path, shotPrefix });
  }

  /** What the scene that was recorded gave as right. */
  get expected() {
    return JSON.parse(readFileSync(`${this.path}.json`, "utf8"));
  }

  /** Runs a function in the page, once that is up to date. */
  async read(look, ...values) {
    await this.page.evaluate(() => viewer.pending !== undefined && new Promise(requestAnimationFrame));
    return this.page.evaluate(look, ...values);
  }

  async holding(modifier, act) {
    if (modifier) await this.page.keyboard.down(modifier);
    await act();
    if (modifier) await this.page.keyboard.up(modifier);
  }

  /** A key may be "Shift+Tab" or the like. */
  async press(...keys) {
    for (const parts of keys.map((key) => key.split("+"))) {
      await this.holding(parts.find(isModifier), () => this.page.keyboard.press(parts.at(-1).replace("Space", " ")));
    }
  }

  /** The first element that matches, and has that text. It must be the topmost at its centre. */
  async click(selector, text = "", modifier = undefined) {
    const find = (query, wanted) => {
      const element = [...document.querySelectorAll(query)].find((one) => one.textContent.includes(wanted));
      if (!element) throw new Error(`no ${query} has "${wanted}"`);
      element.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = element.getBoundingClientRect();
      const at = [x + width / 2, y + height / 2];
      if (!element.contains(document.elementFromPoint(...at))) throw new Error(`${query} is covered`);
      return at;
    };
    const at = await this.read(find, selector, text);
    await this.holding(modifier, () => this.page.mouse.click(...at));
  }

  async clickInWorld(point, { dx = 0, modifier } = {}) {
    const [x, y] = await this.screenPoint(point);
    await this.holding(modifier, () => this.page.mouse.click(Math.round(x + dx), Math.round(y)));
  }

  async search(phrase) {
    await this.click("#search");
    await this.press("Control+a", "Backspace");
    await this.page.keyboard.type(phrase);
  }

  /** From the list of bodies. */
  async mark(first, second) {
    await this.click("#bodies-tab");
    await this.click(".row", first);
    if (second) await this.click(".row", second, "Shift");
  }

  texts(selector) {
    return this.read((query) => [...document.querySelectorAll(query)].map((one) => one.textContent), selector);
  }

  async text(selector) {
    return (await this.texts(selector)).join("\n");
  }

  /** The rows that lie wholly in the list's window, each as the texts of its parts. */
  rowsInSight() {
    return this.read(() => {
      const port = document.getElementById("list").getBoundingClientRect();
      const [top, bottom] = [Math.max(port.top, 0) - 1, Math.min(port.bottom, innerHeight) + 1];
      const isInSight = (row) => row.getBoundingClientRect().top >= top && row.getBoundingClientRect().bottom <= bottom;
      const partsOf = (row) =>
        [...row.querySelectorAll(".count, .kind, code, .name, .dim")].map((part) => part.textContent);
      return [...document.querySelectorAll(".row")].filter(isInSight).map((row) => partsOf(row).join(" "));
    });
  }

  /** Those of the first card that matches, by name. */
  facts(selector) {
    return this.read((query) => {
      const terms = [...document.querySelector(query).querySelectorAll("dt")];
      return Object.fromEntries(terms.map((term) => [term.textContent, term.nextSibling.textContent]));
    }, selector);
  }

  marked() {
    return this.texts(".card.body .name");
  }

  async frame() {
    return Number.parseInt(await this.text("#frame"), 10);
  }

  screenPoint(point) {
    return this.read((at) => viewer.camera.project(at), point);
  }

  async sees(point) {
    const [at, { width, height }] = [await this.screenPoint(point), await this.read(() => ({ ...viewer.camera }))];
    return at !== null && at[0] >= 0 && at[0] <= width && at[1] >= 0 && at[1] <= height;
  }

  /** For each point of the world, the red, green, blue and alpha of each pixel within `reach` of where it is seen. */
  pixelsAt(points, reach = 0, canvas = "scene") {
    const look = (places, radius, id) => {
      viewer.draw();
      const source = document.getElementById(id);
      const context = new OffscreenCanvas(source.width, source.height).getContext("2d", { willReadFrequently: true });
      context.drawImage(source, 0, 0);
      return places.map((place) => {
        const [x, y] = viewer.camera.project(place).map((part) => Math.floor(part) - radius);
        const { data } = context.getImageData(x, y, 2 * radius + 1, 2 * radius + 1);
        return Array.from({ length: data.length / 4 }, (_, i) => [...data.subarray(4 * i, 4 * i + 4)]);
      });
    };
    return this.read(look, points, reach, canvas);
  }

  async colorAt(point) {
    return (await this.pixelsAt([point]))[0][0];
  }

  /** For each point, the strongest colour that is drawn flat over the view there. */
  async inkAt(points) {
    const patches = await this.pixelsAt(points, 1, "overlay");
    const strength = ([red, green, blue, alpha]) => (1 + red + green + blue) * alpha;
    return patches.map((pixels) => pixels.reduce((best, pixel) => (strength(pixel) > strength(best) ? pixel : best)));
  }

  async screenshot(name) {
    await this.read(() => {});
    await this.page.screenshot({ path: `${this.shotPrefix}-${name}.png` });
  }
}
