// What the tests get for node:test. Each call goes on to the real module, after it has been entered
// in the tree. The solution gets a version that declares nothing.
"use strict";

const { AsyncLocalStorage, AsyncResource, executionAsyncResource } = require("node:async_hooks");
const nodeTest = /** @type {any} */ (require("node:test"));
const { nextTurn } = require("./event_loop.js");

/** @typedef {import("./test_tree.js").TestNode} TestNode */
/** @typedef {import("./test_tree.js").TestTree} TestTree */

const { apply, defineProperty } = Reflect;
const HOOKS = ["before", "after", "beforeEach", "afterEach"];
const real = { ...nodeTest, test: nodeTest };

/** @type {AsyncLocalStorage<TestNode>} */
const storage = new AsyncLocalStorage();
const currentNode = storage.getStore.bind(storage);
const runAs = storage.run.bind(storage);
const { runInAsyncScope } = AsyncResource.prototype;

/**
 * node:test finds a new test's parent by the async context of the call.
 * @param {TestNode} node
 */
function captureScope(node) {
  const scope = new AsyncResource("TestScope");
  node.within = (call) => apply(runInAsyncScope, scope, [call]);
}

/**
 * Any of a test's name, options and function may be left out.
 * @param {any[]} given
 */
function parseArguments(given) {
  const fn = given.find((value) => typeof value === "function") ?? (() => {});
  const options = given.find((value) => typeof value === "object" && value !== null);
  const title = (typeof given[0] === "string" && given[0]) || options?.name || fn.name;
  return { fn, options: { ...options }, title: title || "<anonymous>" };
}

/**
 * A function with two parameters ends by calling the second.
 * @param {Function} fn
 * @param {unknown} context
 */
function invoke(fn, context) {
  if (fn.length !== 2) return apply(fn, context, [context]);
  return new Promise((resolve, reject) => {
    const done = (/** @type {unknown} */ error) => (error ? reject(error) : resolve(undefined));
    apply(fn, context, [context, done])?.catch?.(reject);
  });
}

/** @param {(variant: object) => Function} declarer */
function withVariants(declarer) {
  const variants = ["skip", "todo", "only", "expectFailure"];
  const pairs = variants.map((name) => [name, declarer({ [name]: true })]);
  return Object.assign(declarer({}), Object.fromEntries(pairs));
}

/**
 * @param {(variant: object) => Function} test
 * @param {(variant: object) => Function} suite
 * @param {(name: string) => Function} hook
 */
function assemble(test, suite, hook) {
  const [api, describe] = [withVariants(test), withVariants(suite)];
  const hooks = Object.fromEntries(HOOKS.map((name) => [name, hook(name)]));
  const declarers = { test: api, it: api, describe, suite: describe, ...hooks };
  for (const name of Object.keys(real))
    if (!(name in api))
      defineProperty(api, name, { value: real[name], enumerable: true, writable: true });
  return Object.assign(api, declarers);
}

const ignore = () => async () => {};
const inert = assemble(ignore, ignore, ignore);
// There are ways to the real module that pass our loader by.
for (const name of HOOKS) nodeTest[name] = ignore();

class TestApi {
  /**
   * How to abort each function that is running, innermost last.
   * @type {Set<(thrown: unknown) => void>}
   */
  running = new Set();
  /** The test file that is loading or running. */
  file;
  /** Whether that file has an `after` hook at its top level. */
  cleansUp = false;
  #started = false;
  #tree;

  /** @param {TestTree} tree */
  constructor(tree) {
    this.#tree = tree;
    this.file = tree.root;
    this.exports = assemble(
      (variant) =>
        (/** @type {any[]} */ ...given) =>
          this.#test(this.current(), given, variant),
      (variant) =>
        (/** @type {any[]} */ ...given) =>
          this.#suite(this.current(), given, variant),
      (name) => (/** @type {Function} */ fn, /** @type {object} */ options) =>
        this.#hook(name, fn, options),
    );
  }

  current() {
    return currentNode() ?? this.file;
  }

  /**
   * Runs a file as one test of node:test's, so that its hooks reach no other file.
   * @param {TestNode} file
   * @param {() => Promise<void>} body
   */
  runFile(file, body) {
    this.file = file;
    this.cleansUp = false;
    if (!this.#started) captureScope(this.#tree.root);
    this.#tree.root.within(() =>
      real.test(file.title, (/** @type {object} */ context) => {
        if (!this.#started) this.#start(context);
        captureScope(file);
        return runAs(file, body);
      }),
    );
    return file.report;
  }

  /**
   * Takes over the stream of events, from inside the first test. A reporter would get them only
   * later, and loading one takes as long as running a suite.
   * @param {object} context
   */
  #start(context) {
    this.#started = true;
    Object.freeze(Object.getPrototypeOf(context));
    const { reporter } = /** @type {any} */ (executionAsyncResource());
    const push = (/** @type {any} */ event) => (this.#tree.onEvent(event), true);
    defineProperty(reporter, "push", { value: push });
  }

  /** @param {() => unknown} call @param {TestNode} [node] */
  async #abortable(call, node) {
    // Earlier results are written first, in case this function never returns.
    await nextTurn();
    /** @type {(thrown: unknown) => void} */
    let abort = () => {};
    try {
      await new Promise((resolve, reject) => {
        this.running.add((abort = reject));
        if (node) node.abort = abort;
        (async () => resolve(await call()))().catch(reject);
      });
    } finally {
      this.running.delete(abort);
      if (node) node.abort = undefined;
    }
  }

  /** @param {TestNode} parent @param {any[]} given @param {object} variant */
  #test(parent, given, variant, declare = real.test) {
    const { fn, options, title } = parseArguments(given);
    Object.assign(options, variant, { only: undefined });
    if (options.skip || options.todo) return Promise.resolve();
    const node = this.#tree.add(parent, title);
    this.#tree.plan(node);
    const body = (/** @type {any} */ context) => {
      captureScope(node);
      const subtest = context.test.bind(context);
      const value = (/** @type {any[]} */ ...rest) => this.#test(node, rest, {}, subtest);
      defineProperty(context, "test", { value });
      node.completed = Boolean(options.expectFailure);
      const complete = async () => {
        await invoke(fn, context);
        await node.childrenFinished();
        node.completed = true;
      };
      return this.#abortable(() => runAs(node, complete), node);
    };
    return (node.run = parent.within(() => declare(title, options, body)));
  }

  /** @param {TestNode} parent @param {any[]} given @param {object} variant */
  #suite(parent, given, variant) {
    const { fn, options, title } = parseArguments(given);
    Object.assign(options, variant, { only: undefined });
    if (options.skip || options.todo) return Promise.resolve();
    const node = this.#tree.add(parent, title);
    const body = (/** @type {unknown} */ context) => {
      captureScope(node);
      return runAs(node, () => apply(fn, context, [context]));
    };
    return (node.run = parent.within(() => real.describe(title, options, body)));
  }

  /** @param {string} name @param {Function} fn @param {object} options */
  #hook(name, fn, options) {
    const owner = this.current();
    this.cleansUp ||= name === "after" && owner === this.file;
    const body = (/** @type {unknown} */ context) => this.#abortable(() => invoke(fn, context));
    owner.within(() => real[name](body, options));
  }
}

exports.TestApi = TestApi;
exports.inert = inert;
