// Warms up, waits for one job and runs it. The argument is the kind of test.
"use strict";

const { receive } = require("./channel.js");
const { silenceWarning } = require("./compile.js");
const { applySourceMaps } = require("./source_maps.js");

/** @type {typeof import("./cases.js")} */
const kind = require(`./${process.argv[2]}.js`);

/** Leaves the solution no way to the harness's modules. */
function hide() {
  for (const path of Object.keys(require.cache)) delete require.cache[path];
  Reflect.deleteProperty(process, "mainModule");
  process.execArgv = [];
}

async function main() {
  silenceWarning();
  await kind.warmUp();
  hide();
  const parcel = receive();
  process.argv.splice(2, Infinity, ...parcel.texts("argument"));
  applySourceMaps(parcel.beneath("map/"));
  await kind.run(parcel);
}

main();
