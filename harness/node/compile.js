// Compiles one file as CommonJS or as an ES module, by its extension or else by its syntax.
"use strict";

const vm = require("node:vm");

const { compileFunction } = vm;

/** esbuild turns import.meta into the last of these. */
const PARAMETERS = ["exports", "require", "module", "__filename", "__dirname", "__import_meta"];
const MODULE_SYNTAX = /import statement|'export'|import\.meta|await is only|already been declared/;

/**
 * @typedef {object} Hooks
 * @property {(specifier: string) => Promise<any>} import
 * @property {object} meta
 */

/** @param {string} path @param {string} source @param {Hooks} hooks */
function compileModule(path, source, hooks) {
  try {
    return new vm.SourceTextModule(source, {
      identifier: path,
      importModuleDynamically: hooks.import,
      initializeImportMeta: (meta) => Object.assign(meta, hooks.meta),
    });
  } catch (error) {
    throw locate(/** @type {Error} */ (error), path, source);
  }
}

/**
 * Node keeps the place of a module's syntax error to itself. The same text without its imports and
 * exports usually has the same error as a script.
 * @param {Error} error @param {string} path @param {string} source
 */
function locate(error, path, source) {
  const declarations = /^(import\b[^'"(.]*['"].*?['"];?|export\s+(default\b)?)/gm;
  const script = source.replace(declarations, (text) => text.replace(/./g, " "));
  try {
    const options = { filename: path, lineOffset: -1 };
    void new vm.Script(`"use strict"; async () => {\n${script}\n}`, options);
  } catch (located) {
    if (located instanceof Error && located.message === error.message) return located;
  }
  error.stack = `${path}\n${error.name}: ${error.message}`;
  return error;
}

/** @param {string} source @returns {(exports: unknown, require: unknown, file: any) => void} */
function compileData(source) {
  const data = JSON.parse(source);
  return (_exports, _require, file) => void (file.exports = data);
}

/**
 * @param {string} path @param {string} source @param {Hooks} hooks
 * @returns {Function | vm.SourceTextModule}
 */
function compile(path, source, hooks) {
  if (path.endsWith(".json")) return compileData(source);
  if (path.endsWith(".mjs")) return compileModule(path, source, hooks);
  try {
    const options = { filename: path, importModuleDynamically: hooks.import };
    return compileFunction(source, PARAMETERS, options);
  } catch (error) {
    if (path.endsWith(".cjs")) throw error;
    try {
      return compileModule(path, source, hooks);
    } catch (moduleError) {
      throw MODULE_SYNTAX.test(`${error}`) ? moduleError : error;
    }
  }
}

/**
 * An ES module with the exports of a CommonJS one.
 * @param {any} exports
 */
function synthesize(exports) {
  const named = Object(exports) === exports ? Object.keys(exports) : [];
  const names = [...new Set(["default", ...named])];
  const main = exports?.__esModule && "default" in exports ? exports.default : exports;
  return new vm.SyntheticModule(names, function () {
    for (const name of names) this.setExport(name, name === "default" ? main : exports[name]);
  });
}

/** @type {(url: string) => Promise<object>} */
let nativeImport;

/**
 * A package's ES module, through Node's own loader.
 * @param {string} url
 */
async function importPackage(url) {
  return { __esModule: true, ...(await nativeImport(url)) };
}

/** @param {typeof nativeImport} importer Code from a snapshot has no import() of its own. */
function initialize(importer) {
  nativeImport = importer;
  // Uses up the one warning that these interfaces are experimental.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  synthesize({});
  process.emitWarning = emitWarning;
  for (const name of ["Module", "SourceTextModule", "SyntheticModule"]) {
    Object.freeze(Reflect.get(vm, name).prototype);
    Object.defineProperty(vm, name, { writable: false, configurable: false });
  }
}

exports.compile = compile;
exports.importPackage = importPackage;
exports.initialize = initialize;
exports.synthesize = synthesize;
