// Run once for each kind of test, to make the snapshot that its runs start from. It leaves main.js
// a function that gives the harness's modules, which are in no cache that a solution can reach.
"use strict";

const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { compileFunction } = require("node:vm");

/** @type {Map<string, object>} */
const loaded = new Map();

/**
 * A snapshot's script can require only Node's own modules.
 * @param {string} name
 * @returns {any}
 */
function load(name) {
  if (name.startsWith("node:")) return require(name);
  if (!loaded.has(name)) {
    const exports = {};
    loaded.set(name, exports);
    const filename = join(__dirname, name);
    const source = readFileSync(filename, "utf8");
    compileFunction(source, ["exports", "require"], { filename })(exports, load);
  }
  return loaded.get(name);
}

Reflect.set(globalThis, "loadHarness", load);

// node:test does not survive in a snapshot, so what needs it is left to each run.
const kind = process.argv[2];
const saved = kind === "unit" ? ["channel", "event_loop", "guard", "test_tree"] : [kind];
for (const name of ["source_maps", ...saved]) load(`./${name}.js`);
