// Warms up, waits for one job and runs it. The argument is the kind of test.
"use strict";

// Node 18 starts without a snapshot.
if (!("loadHarness" in globalThis)) require("./snapshot.js");
/** @type {typeof require} */
const load = Reflect.get(globalThis, "loadHarness");
Reflect.deleteProperty(globalThis, "loadHarness");

async function main() {
  /** @type {typeof import("./cases.js")} */
  const kind = load(`./${process.argv[2]}.js`);
  load("./compile.js").initialize((/** @type {string} */ url) => import(url));
  load("./failures.js").folder();
  Reflect.deleteProperty(process, "mainModule");
  process.execArgv = [];
  await kind.warmUp();

  const parcel = load("./channel.js").receive();
  process.argv.splice(2, Infinity, ...parcel.texts("argument"));
  load("./source_maps.js").applySourceMaps(parcel.beneath("map/"));
  await kind.run(parcel);
}

main();
