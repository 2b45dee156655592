// The harness's side of its two pipes.
"use strict";

const { createHash, Hash } = require("node:crypto");
const { closeSync, readSync, writeSync } = require("node:fs");

const PARCEL_FD = 3;
const RECORD_FD = 4;

// The key passes through its methods.
Object.freeze(Hash.prototype);

class Parcel {
  /** @type {{ name: string, text: string }[]} */
  fields = [];

  /** @param {string} name */
  texts(name) {
    return this.fields.filter((field) => field.name === name).map((field) => field.text);
  }

  /**
   * The first field of that name, or "".
   * @param {string} name
   */
  text(name) {
    return this.texts(name)[0] ?? "";
  }

  /**
   * The fields whose names start with `prefix`, by the rest.
   * @param {string} prefix
   */
  beneath(prefix) {
    const found = this.fields.filter(({ name }) => name.startsWith(prefix));
    return new Map(found.map(({ name, text }) => [name.slice(prefix.length), text]));
  }
}

function readParcel() {
  let buffer = Buffer.allocUnsafeSlow(1 << 16);
  let size = 0;
  const readMore = () => {
    if (size === buffer.length) buffer = Buffer.concat([buffer], size * 2);
    const count = readSync(PARCEL_FD, buffer, size, buffer.length - size, null);
    if (count === 0) process.exit(0);
    size += count;
  };
  const parcel = new Parcel();
  for (let at = 0; ;) {
    let end;
    while ((end = buffer.subarray(0, size).indexOf("\n", at)) < 0) readMore();
    const header = buffer.toString("utf8", at, end);
    if (header === "0 end") break;
    at = end + 1 + parseInt(header, 10);
    while (size < at) readMore();
    const name = header.slice(header.indexOf(" ") + 1);
    parcel.fields.push({ name, text: buffer.toString("utf8", end + 1, at) });
  }
  // Buffer.allocUnsafe would hand these bytes to the solution once they were freed.
  buffer.fill(0, 0, size);
  return parcel;
}

/** @param {string} line */
function send(line) {
  writeSync(RECORD_FD, `${line}\n`);
}

/** Says that warming up is over, and waits for the job. */
function receive() {
  send("ready");
  const parcel = readParcel();
  closeSync(PARCEL_FD);
  send("begin");
  return parcel;
}

function close() {
  closeSync(RECORD_FD);
}

/**
 * Calls no method, since a solution may have replaced any.
 * @param {string[]} parts
 */
function join(parts) {
  let line = "";
  for (let part = 0; part < parts.length; part++) {
    if (part > 0) line += "\t";
    for (let at = 0; at < parts[part].length; at++) {
      const next = parts[part][at];
      line += next === "\\" ? "\\\\" : next === "\t" ? "\\t" : next === "\n" ? "\\n" : next;
    }
  }
  return line;
}

/**
 * Returns a function that tags and writes the records of a unit run.
 * @param {string} key
 * @param {(line: string) => void} out
 * @returns {(...parts: string[]) => void}
 */
function signer(key, out) {
  let count = 0;
  return (...parts) => {
    const body = join(parts);
    const hash = createHash("sha256").update(`${key}${count++}\t${body}${key}`).digest("hex");
    out(`${hash.slice(0, 32)}\t${body}`);
  };
}

const { reallyExit } = /** @type {any} */ (process);

/**
 * Waits for no timer and runs no exit hook.
 * @returns {never}
 */
function exit() {
  reallyExit(0);
  throw new Error("unreachable");
}

exports.Parcel = Parcel;
exports.close = close;
exports.exit = exit;
exports.join = join;
exports.receive = receive;
exports.send = send;
exports.signer = signer;
