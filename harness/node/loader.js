// Loads the solution from the working folder and the tests from memory. CommonJS and ES modules may
// import each other, with or without an extension, on every version of Node.
"use strict";

const { readFileSync, statSync } = require("node:fs");
const Module = require("node:module");
const { dirname, resolve } = require("node:path");
const { fileURLToPath, pathToFileURL } = require("node:url");
const { compile, importPackage, synthesize } = require("./compile.js");
const { folder } = require("./failures.js");
const { SealedMap } = require("./sealed.js");

const { apply } = Reflect;
const { createRequire } = Module;
const SUFFIXES = ["", ".js", ".mjs", ".cjs", ".json", "/index.js"];
const SOURCE_EXTENSION = /\.([cm]?[jt]s|[jt]sx)$/;
const IMPORTED = /\b(?:require\s*\(|import\s*\(?|from)\s*["'`]([^"'`\n]+)["'`]/g;

/**
 * @typedef {object} Options
 * @property {Map<string, string>} [tests] Trusted sources, by absolute path.
 * @property {Set<string>} [secrets] Those of them that only the tests may import.
 * @property {Map<string, any>} [forTests] What the tests get for a package's name.
 * @property {Map<string, any>} [forSolution] What the solution gets for one.
 *
 * @typedef {object} Entry
 * @property {string} path
 * @property {string[]} imports
 * @property {any} code A function for CommonJS, else a vm.SourceTextModule.
 * @property {any} meta
 * @property {Module} [module] Set once a CommonJS file has started.
 * @property {boolean} [prepared]
 */

/**
 * The specifiers that a source names literally.
 * @param {string} source
 */
function importsOf(source) {
  return Array.from(source.matchAll(IMPORTED), (match) => match[1]);
}

/** @param {string} specifier */
function isPath(specifier) {
  return /^(\.\.?(\/|$)|\/|file:)/.test(specifier);
}

/** One set of loaded modules. */
class Loader {
  /** @type {Map<string, Entry>} */
  #entries = new SealedMap();
  /** @type {Promise<unknown>} */
  #linking = Promise.resolve();
  #main;
  #options;

  /** @param {string} main The file whose main guard fires. @param {Options} options */
  constructor(main, options = {}) {
    this.#main = new Module(".");
    this.#main.filename = main;
    this.#options = options;
    // The solution could watch the functions that handle a source, so the tests are compiled first.
    for (const path of options.tests?.keys() ?? []) {
      try {
        this.open(path);
      } catch {
        // It is raised again when the file is needed.
      }
    }
  }

  /**
   * Throws a SyntaxError if the file does not parse.
   * @param {string} path
   * @returns {Entry}
   */
  open(path, epilogue = "") {
    const known = this.#entries.get(path);
    if (known && !epilogue) return known;
    const text = this.#options.tests?.get(path) ?? readFileSync(path, "utf8");
    const source = text.replace(/^\uFEFF/, "") + epilogue;
    const meta = {
      url: pathToFileURL(path).href,
      filename: path,
      dirname: dirname(path),
      main: path === this.#main.filename,
      resolve: (/** @type {string} */ name) => new URL(name, meta.url).href,
    };
    const hooks = { meta, import: (/** @type {string} */ name) => this.#import(name, path) };
    const code = compile(path, source, hooks);
    const entry = { path, imports: importsOf(source), meta, code };
    this.#entries.set(path, entry);
    return entry;
  }

  /**
   * Links the ES modules that `require` may be asked for, which it cannot do.
   * @param {string} path
   */
  async prepare(path) {
    const entry = this.open(path);
    if (entry.prepared) return;
    entry.prepared = true;
    if (typeof entry.code !== "function") return this.#link(entry.code);
    for (const specifier of entry.imports) {
      const found = this.#find(specifier, path);
      // A fault is raised again if the file is really required.
      if (found) await this.prepare(found).catch(() => {});
    }
  }

  /**
   * Runs a prepared file. Only an ES module gives a promise.
   * @param {string} path
   */
  run(path) {
    const entry = this.open(path);
    if (typeof entry.code !== "function")
      return /** @type {Promise<void>} */ (entry.code.evaluate());
    this.#runCommon(entry);
    return undefined;
  }

  /** @param {string} specifier @param {string} from */
  #find(specifier, from) {
    if (!isPath(specifier)) return undefined;
    const { tests, secrets } = this.#options;
    const name = specifier.startsWith("file:") ? fileURLToPath(specifier) : specifier;
    const base = resolve(dirname(from), name.replace(/\?.*/, ""));
    if (!`${base}/`.startsWith(folder())) return undefined;
    const stem = base.replace(SOURCE_EXTENSION, "");
    const paths = [base, stem].flatMap((start) => SUFFIXES.map((suffix) => start + suffix));
    const test = paths.find((path) => tests?.has(path));
    if (test) return tests?.has(from) || !secrets?.has(test) ? test : undefined;
    return paths.find(
      (path) => this.#entries.has(path) || statSync(path, { throwIfNoEntry: false })?.isFile(),
    );
  }

  /** @param {string} specifier @param {string} from */
  #requirePackage(specifier, from) {
    const { tests, forTests, forSolution } = this.#options;
    const given = tests?.has(from) ? forTests : forSolution;
    return given?.get(specifier) ?? createRequire(from)(specifier);
  }

  /** @param {string} specifier @param {string} from */
  #require(specifier, from) {
    const path = this.#find(specifier, from);
    if (!path) return this.#requirePackage(specifier, from);
    const entry = this.open(path);
    if (typeof entry.code === "function") return this.#runCommon(entry);
    if (entry.code.status === "linked") entry.code.evaluate().catch(() => {});
    if (entry.code.status === "errored") throw entry.code.error;
    const { namespace } = entry.code;
    if (!("default" in namespace)) return namespace;
    return Object.defineProperty({ ...namespace }, "__esModule", { value: true });
  }

  /** @param {Entry} entry */
  #runCommon(entry) {
    if (entry.module) return entry.module.exports;
    const { path, meta } = entry;
    const module = (entry.module = meta.main ? this.#main : new Module(path));
    const require = Object.assign((/** @type {string} */ name) => this.#require(name, path), {
      main: this.#mainFor(path),
      cache: new Proxy({}, { deleteProperty: (_cache, name) => this.#forget(String(name)) }),
      resolve: (/** @type {string} */ name) =>
        this.#find(name, path) ?? createRequire(path).resolve(name),
    });
    Object.assign(module, { filename: path, path: meta.dirname, require });
    Object.defineProperty(module, "parent", { value: meta.main ? null : require.main });
    const { exports } = module;
    try {
      apply(entry.code, exports, [exports, require, module, path, meta.dirname, meta]);
      module.loaded = true;
    } finally {
      if (!module.loaded) entry.module = undefined;
    }
    return module.exports;
  }

  /**
   * Tests drop the solution from the cache to get a fresh copy.
   * @param {string} path
   */
  #forget(path) {
    if (!this.#options.tests?.has(path)) this.#entries.delete(path);
    return true;
  }

  /**
   * A solution gets no handle on a test file.
   * @param {string} path
   */
  #mainFor(path) {
    const { tests } = this.#options;
    return !tests || tests.has(path) ? this.#main : new Module(".");
  }

  /** @param {any} module */
  async #link(module) {
    if (module.status !== "unlinked") return;
    await module.link((/** @type {string} */ specifier, /** @type {any} */ importer) =>
      this.#moduleFor(specifier, importer.identifier),
    );
  }

  /**
   * A CommonJS file runs now, as only then are its exports known.
   * @param {string} specifier
   * @param {string} from
   */
  async #moduleFor(specifier, from) {
    const path = this.#find(specifier, from);
    if (!path) return synthesize(await this.#importPackage(specifier, from));
    const entry = this.open(path);
    if (typeof entry.code !== "function") return entry.code;
    await this.prepare(path);
    return synthesize(this.#runCommon(entry));
  }

  /** @param {string} specifier @param {string} from */
  #importPackage(specifier, from) {
    try {
      return this.#requirePackage(specifier, from);
    } catch (error) {
      if (!/^ERR_REQUIRE_(ESM|ASYNC)/.test(/** @type {any} */ (error)?.code)) throw error;
      return importPackage(pathToFileURL(createRequire(from).resolve(specifier)).href);
    }
  }

  /**
   * Links one graph at a time, since graphs may overlap.
   * @param {string} specifier
   * @param {string} from
   */
  async #import(specifier, from) {
    const linked = this.#linking.then(async () => {
      if (specifier.includes("?")) this.#forget(this.#find(specifier, from) ?? "");
      const module = await this.#moduleFor(specifier, from);
      await this.#link(module);
      return module;
    });
    this.#linking = linked.catch(() => {});
    const module = await linked;
    await module.evaluate();
    return module;
  }
}

exports.Loader = Loader;
exports.importsOf = importsOf;
exports.isPath = isPath;
