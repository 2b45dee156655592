// Runs a solution and then the script that checks it. The two are separate modules, and the script
// sees the solution's top-level names as globals. So the solution cannot return early from the
// script, comment it out, or shadow the built-ins that it uses.
"use strict";

const assert = require("node:assert");
const { readFileSync } = require("node:fs");
const channel = require("./channel.js");
const { EventLoop } = require("./event_loop.js");
const { folder, describe, describeSyntax } = require("./failures.js");
const { GLOBALS, Guard, lock, wordsOf } = require("./guard.js");
const { Loader } = require("./loader.js");
const { SealedMap, SealedSet } = require("./sealed.js");

const SHARE = "__shareScope";
const EPILOGUE = `\n;${SHARE}(($code) => eval($code));`;
const NEVER_SHARED = [...GLOBALS, "assert", "require", "module", "exports", "arguments"];

/** @typedef {(code: string) => any} Scope Evaluates code at the solution's top level. */

/** @param {Loader} loader @param {string} entry @returns {Promise<Scope>} */
async function runSolution(loader, entry) {
  /** @type {Scope | undefined} */
  let scope;
  Reflect.set(globalThis, SHARE, (/** @type {Scope} */ given) => void (scope = given));
  loader.open(entry, EPILOGUE);
  await loader.prepare(entry);
  await loader.run(entry);
  if (!scope) throw new Error("The solution returns before its end");
  return scope;
}

/** @param {Scope} scope @param {string} name */
function share(scope, name) {
  try {
    const [get, set] = scope(`[() => ${name}, ($value) => { ${name} = $value; }]`);
    if (get() !== Reflect.get(globalThis, name))
      Object.defineProperty(globalThis, name, { get, set, configurable: true });
  } catch {
    // A keyword, or a word that the solution does not declare.
  }
}

/**
 * The two innermost frames that called `callee`.
 * @param {Function} callee
 */
function callersOf(callee) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder = { stack: /** @type {NodeJS.CallSite[]} */ ([]) };
  Error.prepareStackTrace = (_error, frames) => frames;
  Error.stackTraceLimit = 2;
  Error.captureStackTrace(holder, callee);
  const frames = holder.stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return frames;
}

/**
 * Runs the script, and waits for the async calls and promise chains that its top level starts.
 * Otherwise a solution that never answers would pass.
 * @param {Loader} loader @param {string} path
 */
async function runAsyncScript(loader, path) {
  const { promiseHooks } = require("node:v8");
  const pending = new SealedSet();
  /** @type {(value?: unknown) => void} */
  let finish = () => {};
  const stop = promiseHooks.onInit(function onInit(promise) {
    const [first, second] = callersOf(onInit);
    const maker = first?.getFunctionName() === "then" ? second : first;
    if (maker?.getFileName() === path) pending.add(promise);
  });
  promiseHooks.onSettled((promise) => pending.delete(promise) && pending.size === 0 && finish());
  const evaluation = loader.run(path);
  stop();
  await evaluation;
  if (pending.size > 0) await new Promise((resolve) => (finish = resolve));
}

class ScriptRun {
  #parcel;
  #key;
  #proof;
  #checking = false;

  /** @param {channel.Parcel} parcel */
  constructor(parcel) {
    this.#parcel = parcel;
    this.#key = parcel.text("key");
    this.#proof = parcel.text("proof");
  }

  /** @param {string[]} record @returns {never} */
  #end(record) {
    channel.send(channel.join(record));
    return channel.exit();
  }

  /** @param {unknown} thrown */
  #fail(thrown) {
    const outcome = describe(thrown);
    this.#end([this.#key, outcome[0], outcome[1]]);
  }

  /** The solution's own demonstration, before the script starts, decides nothing. */
  #enforceConsoleAssert() {
    const original = console.assert;
    console.assert = (value, ...rest) => {
      if (!value && this.#checking)
        this.#fail(new assert.AssertionError({ message: ["Assertion failed", ...rest].join(" ") }));
      original(value, ...rest);
    };
    lock(console, "assert");
  }

  async run() {
    const entry = folder() + this.#parcel.text("entry");
    const [[name, script]] = this.#parcel.beneath("test/");
    const path = folder() + name;
    const exports = this.#parcel.texts("export");
    /** @param {string} message */
    const tamper = (message) => this.#end([this.#key, "tamper", message]);
    const guard = new Guard(tamper);
    const forTests = guard.protect(script, exports);
    const tests = new SealedMap([[path, script]]);
    const loader = new Loader(path, { tests, forTests, secrets: new SealedSet([path]) });
    const loop = new EventLoop(
      (thrown) => this.#fail(thrown),
      () => this.#end([this.#key, "error", "The script waits for a promise that never settles"]),
    );
    this.#enforceConsoleAssert();

    try {
      loader.open(entry);
    } catch (error) {
      return this.#end([this.#proof, "syntax", describeSyntax(/** @type {Error} */ (error))]);
    }
    const words = wordsOf(script);
    const shared = [...wordsOf(readFileSync(entry, "utf8"))].filter(
      (word) => words.has(word) && (exports.includes(word) || !NEVER_SHARED.includes(word)),
    );
    const isAsync = words.has("await") || words.has("then");
    if (words.has("assert") && !exports.includes("assert"))
      Object.defineProperty(globalThis, "assert", { value: assert });
    try {
      const scope = await runSolution(loader, entry);
      guard.check();
      for (const word of shared) share(scope, word);
      this.#checking = true;
      process.exitCode = undefined;
      await loader.prepare(path);
      await (isAsync ? runAsyncScript(loader, path) : loader.run(path));
    } catch (thrown) {
      this.#fail(thrown);
    }
    await loop.idle();
    guard.check();
    if (!loop.isWatched()) tamper("The solution hides uncaught errors");
    if (process.exitCode) this.#end([this.#key, "fail", `Exit status ${process.exitCode}`]);
    return this.#end([this.#proof, "pass"]);
  }
}

async function warmUp() {}

/** @param {channel.Parcel} parcel */
function run(parcel) {
  return new ScriptRun(parcel).run();
}

exports.run = run;
exports.warmUp = warmUp;
