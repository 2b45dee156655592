// Runs a program as the node command would.
"use strict";

const channel = require("./channel.js");
const { folder, describeSyntax } = require("./failures.js");
const { Loader } = require("./loader.js");

/** Node's status for a top-level await that never settles. */
const UNSETTLED = 13;

async function warmUp() {
  require("node:readline");
  void process.stdout;
}

/** @param {channel.Parcel} parcel */
async function run(parcel) {
  const entry = folder() + parcel.text("entry");
  const loader = new Loader(entry);
  try {
    loader.open(entry);
  } catch (error) {
    channel.send(channel.join(["syntax", describeSyntax(/** @type {Error} */ (error))]));
    channel.exit();
  }
  channel.close();
  process.argv[1] = entry;
  await loader.prepare(entry);
  // Outside a promise job, so that ticks and jobs run in their usual order.
  process.nextTick(() => {
    const evaluation = loader.run(entry);
    if (!evaluation) return;
    const unsettled = () => void (process.exitCode ??= UNSETTLED);
    process.once("beforeExit", unsettled);
    evaluation.finally(() => process.off("beforeExit", unsettled));
  });
}

exports.run = run;
exports.warmUp = warmUp;
