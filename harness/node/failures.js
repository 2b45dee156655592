// Turns what was thrown into a record's kind and message.
"use strict";

const { inspect } = require("node:util");

const MOST_CHARACTERS = 1000;
const MOST_FRAMES = 4;

let startedIn = "";

/** The working folder with a final slash, as it was at the first call. */
function folder() {
  return (startedIn ||= `${process.cwd()}/`);
}

/** @param {string} text @param {number} most */
function shorten(text, most = MOST_CHARACTERS) {
  return text.length <= most ? text : `${text.slice(0, most)}...`;
}

/** @param {any} thrown */
function isAssertion(thrown) {
  return thrown?.name === "AssertionError";
}

/**
 * The message, and where in the submitted code or the tests it arose.
 * @param {any} thrown
 */
function describeError(thrown) {
  const title = isAssertion(thrown) ? thrown.message : `${thrown.name}: ${thrown.message}`;
  const frames = `${thrown.stack}`
    .split("\n")
    .filter((line) => line.startsWith("    at ") && line.includes(folder()))
    .slice(0, MOST_FRAMES)
    .map((line) => `\n${line.slice(2).replace("file://", "").replace(folder(), "")}`);
  return shorten(shorten(`${title}`.trimEnd(), 700) + frames.join(""));
}

/** @param {any} thrown @returns {["fail" | "error", string]} */
function describe(thrown) {
  // Some suites throw text where others would assert.
  if (typeof thrown === "string") return ["fail", shorten(thrown)];
  try {
    const message = thrown instanceof Error ? describeError(thrown) : `Thrown: ${inspect(thrown)}`;
    return [isAssertion(thrown) ? "fail" : "error", shorten(message)];
  } catch {
    return ["error", "Thrown: a value that cannot be shown"];
  }
}

/**
 * The place, the line, a caret and the message.
 * @param {Error} error
 */
function describeSyntax(error) {
  const lines = `${error.stack}`.split("\n    at ")[0].replace(folder(), "").split("\n");
  return shorten(lines.map((line) => shorten(line, 300)).join("\n"));
}

exports.folder = folder;
exports.describe = describe;
exports.describeSyntax = describeSyntax;
exports.shorten = shorten;
