// The reporter that node:test loads. It prints nothing, and passes each event to `listener`.
"use strict";

const { Transform } = require("node:stream");

/** @type {(event: any) => void} */
let listener = () => {};

const reporter = new Transform({
  writableObjectMode: true,
  transform(event, _encoding, done) {
    listener(event);
    done();
  },
});

module.exports = Object.assign(reporter, {
  /** @param {(event: any) => void} given */
  listen(given) {
    listener = given;
  },
});
