// Collects the scenarios, and runs them in a browser. Each fails on any error in the page, or any request that it makes.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "./browsers.mjs";
import { User } from "./user.mjs";

const { ONLY, REPLAYS } = process.env;
const scenarios = [];

export const HOSTS = ["lua", "luajit", "love"];

/** `replay` is the name of a recording, and maybe a hash. The options are `width`, `height` and `hasWebGl`. */
export function scenario(title, replay, steps, options = {}) {
  scenarios.push({ title, replay, steps, ...options });
}

function hideWebGl() {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind) {
    return kind === "2d" ? getContext.call(this, kind) : null;
  };
}

async function play(page, browserName, host, { replay, steps, width = 900, height = 620, hasWebGl = true }) {
  const [name, hash] = replay.split("#");
  const path = name === "demo" ? `${REPLAYS}/demo` : `${REPLAYS}/${host}/${name}`;
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("console", (line) => /error|INVALID/i.test(line.type() + line.text()) && problems.push(line.text()));
  page.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
  await page.setViewport({ width, height });
  const script = !hasWebGl && (await page.evaluateOnNewDocument(hideWebGl));
  try {
    await page.goto("about:blank");
    await page.goto(pathToFileURL(`${path}.html`) + (hash ? `#${hash}` : ""));
    assert.deepEqual(problems, []);
    assert.equal(await page.evaluate(() => viewer.renderer.constructor.name), hasWebGl ? "WebGlRenderer" : "Painter");
    await steps(new User(page, path, `${REPLAYS}/${browserName}`));
  } finally {
    page.removeAllListeners("pageerror").removeAllListeners("console").removeAllListeners("request");
    if (script) await page.removeScriptToEvaluateOnNewDocument(script.identifier);
    assert.deepEqual(problems, []);
  }
}

export function runScenarios(browserName) {
  describe(browserName, () => {
    let [browser, page] = [];
    before(async () => {
      browser = await launch(browserName);
      page = await browser.newPage();
      // Without a GPU, and on a busy machine, one frame can take seconds.
      page.setDefaultTimeout(60000);
    });
    after(() => browser?.close());
    scenarios.forEach((one, i) => {
      const host = HOSTS[(i + (browserName === "firefox")) % HOSTS.length];
      if (new RegExp(ONLY ?? "").test(one.title))
        test(`${one.title} (${host})`, () => play(page, browserName, host, one));
    });
  });
}
