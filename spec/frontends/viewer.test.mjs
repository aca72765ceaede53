// Drives the replays that recordings.lua wrote, as a user would, in each browser. Run it with `make test-viewer`.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import "./viewer/playing.mjs";
import "./viewer/drawing.mjs";
import "./viewer/listing.mjs";
import "./viewer/finding.mjs";
import "./viewer/explaining.mjs";
import "./viewer/layout.mjs";
import { HOSTS, runScenarios } from "./viewer/scenario.mjs";

const { BROWSERS, REPLAYS } = process.env;

/** The C library and LuaJIT round a last digit of 5 in different ways. */
function areAlike(text, other) {
  const [parts, otherParts] = [text, other].map((whole) => whole.split(/(\d+\.\d+)/));
  const isSame = (part, i) => part === otherParts[i] || Math.abs(part - otherParts[i]) <= 2e-6 * part;
  return parts.length === otherParts.length && parts.every(isSame);
}

// A scenario opens one host's recording in each browser, so this is what makes it hold for the others.
test("every host writes the same page", () => {
  for (const name of readdirSync(`${REPLAYS}/${HOSTS[0]}`)) {
    const [first, ...others] = HOSTS.map((host) => readFileSync(`${REPLAYS}/${host}/${name}`, "utf8"));
    for (const other of others) assert.ok(areAlike(first, other), name);
  }
});

for (const name of BROWSERS.split(" ")) runScenarios(name);
