// Makes stack traces name the lines of TypeScript, not those of what esbuild made of it.
"use strict";

const { SourceMap } = require("node:module");
const { folder } = require("./failures.js");

/** @param {Map<string, string>} maps JSON text, by the name of the compiled file. */
function applySourceMaps(maps) {
  if (maps.size === 0) return;
  /** @type {Map<string, SourceMap>} */
  const parsed = new Map();

  /** @param {NodeJS.CallSite} frame */
  function show(frame) {
    const path = `${frame.getFileName()}`;
    const json = maps.get(path.slice(folder().length));
    if (!json) return `${frame}`;
    const map = parsed.get(path) ?? new SourceMap(JSON.parse(json));
    parsed.set(path, map);
    const [line, column] = [Number(frame.getLineNumber()), Number(frame.getColumnNumber())];
    const entry = map.findEntry(line - 1, column - 1);
    if (!("originalSource" in entry)) return `${frame}`;
    const source = path.replace(/\.js$/, entry.originalSource.replace(/.*\./, "."));
    const place = `${source}:${entry.originalLine + 1}:${entry.originalColumn + 1}`;
    return `${frame}`.replace(`${path}:${line}:${column}`, place);
  }

  Error.prepareStackTrace = (error, frames) =>
    [Error.prototype.toString.call(error), ...frames.map(show)].join("\n    at ");
}

exports.applySourceMaps = applySourceMaps;
