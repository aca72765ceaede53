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

// A scenario opens one host's recording in each browser, so this is what makes it hold for the others.
test("every host writes the same page", () => {
  for (const name of readdirSync(`${REPLAYS}/${HOSTS[0]}`)) {
    const [first, ...others] = HOSTS.map((host) => readFileSync(`${REPLAYS}/${host}/${name}`, "utf8"));
    // The C library and LuaJIT round a last digit of 5 in different ways.
    const shorten = (text) => text.replace(/(\.\d*)\d(?=[,\]}])/g, "$1");
    for (const other of others) assert.ok(shorten(other) === shorten(first), name);
  }
});

for (const name of BROWSERS.split(" ")) runScenarios(name);
