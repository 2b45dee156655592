// The tests that the test files declare, and the records that follow from node:test's events.
// A test passes only if node:test says so and its function was seen to reach its end.
"use strict";

const { describe, shorten } = require("./failures.js");

const MOST_NAME_CHARACTERS = 300;

/** A test file, a suite or a test. */
class TestNode {
  /** @type {TestNode[]} */
  children = [];
  /** Its name in the records; "" unless it is planned. */
  name = "";
  completed = false;
  reported = false;
  failed = false;
  /**
   * Where node:test must be called from to add a child.
   * @type {(call: () => any) => any}
   */
  within = (call) => call();
  /**
   * Ends its function with an error, while that runs.
   * @type {((thrown: unknown) => void) | undefined}
   */
  abort = undefined;
  /**
   * What node:test returned for it.
   * @type {Promise<void> | undefined}
   */
  run = undefined;
  onReport = () => {};
  /** @type {Promise<void>} */
  report = new Promise((resolve) => (this.onReport = resolve));

  /**
   * @param {string} title As node:test knows it.
   * @param {string} prefix For its children's names.
   */
  constructor(title, prefix) {
    this.title = title;
    this.prefix = prefix;
  }

  async childrenReported() {
    for (let at = 0; at < this.children.length; at++) await this.children[at].report;
  }

  /** Among concurrent tests, a child is reported only after its parent has finished. */
  async childrenFinished() {
    for (let at = 0; at < this.children.length; at++) await this.children[at].run;
  }

  /** @returns {TestNode[]} */
  planned() {
    const beneath = this.children.flatMap((child) => child.planned());
    return this.name ? [this, ...beneath] : beneath;
  }
}

/**
 * What the test threw, from inside node:test's wrapping.
 * @param {any} error
 */
function causeOf(error) {
  if (error?.code !== "ERR_TEST_FAILURE") return error;
  if (error.failureType !== "testCodeFailure" && typeof error.cause === "string")
    return new Error(error.cause);
  return causeOf(error.cause);
}

class TestTree {
  root = new TestNode("", "");
  /**
   * Planned from the text of files that have not loaded yet.
   * @type {Set<string>}
   */
  #expected = new Set();
  /** @type {Set<string>} */
  #taken = new Set();
  /**
   * The nodes whose report has started, by depth.
   * @type {(TestNode | undefined)[]}
   */
  #open = [this.root];
  #write;
  #beforePass;

  /** @param {(...parts: string[]) => void} write @param {() => void} beforePass */
  constructor(write, beforePass) {
    this.#write = write;
    this.#beforePass = beforePass;
  }

  /** @param {string} name */
  expect(name) {
    if (!this.#expected.has(name)) this.#write("plan", name);
    this.#expected.add(name);
  }

  /**
   * Drops the guesses about a file that has loaded.
   * @param {string} prefix
   */
  dropExpected(prefix) {
    for (const name of this.#expected)
      if (name.startsWith(prefix) && this.#expected.delete(name)) {
        this.#taken.add(name);
        this.#write("drop", name);
      }
  }

  /** @param {TestNode} parent @param {string} title @param {string} [prefix] */
  add(parent, title, prefix = `${parent.prefix}${shorten(title, MOST_NAME_CHARACTERS)} > `) {
    const node = new TestNode(title, prefix);
    parent.children.push(node);
    return node;
  }

  /** @param {TestNode} node */
  plan(node) {
    const wanted = node.prefix.slice(0, -" > ".length) || node.title;
    node.name = wanted;
    for (let copy = 2; this.#taken.has(node.name); copy++) node.name = `${wanted} (${copy})`;
    this.#taken.add(node.name);
    if (!this.#expected.delete(node.name)) this.#write("plan", node.name);
  }

  /**
   * A suite that fails, as in a hook, fails all its tests.
   * @param {TestNode} node
   * @param {unknown} thrown
   */
  fail(node, thrown) {
    const outcome = describe(thrown);
    if (node.planned().length === 0) this.plan(node);
    for (const test of node.name ? [node] : node.planned()) {
      if (!test.failed) this.#write(outcome[0], test.name, outcome[1]);
      test.failed = true;
    }
  }

  /** @param {{ type: string, data: any }} event */
  onEvent({ type, data }) {
    if (type === "test:start") {
      const siblings = this.#open[data.nesting]?.children;
      this.#open[data.nesting + 1] = siblings?.find((n) => !n.reported && n.title === data.name);
    } else if (type === "test:pass" || type === "test:fail") {
      const node = this.#open[data.nesting + 1];
      this.#open.length = data.nesting + 1;
      if (!node) return;
      this.#conclude(node, type === "test:pass", data);
      node.reported = true;
      node.onReport();
    }
  }

  /** @param {TestNode} node @param {boolean} passed @param {any} data */
  #conclude(node, passed, data) {
    const { error } = data.details;
    if (!passed && error?.failureType === "cancelledByParent") {
      // The parent's own failure says why, and a test without a result has failed anyway.
    } else if (!passed && error?.failureType !== "subtestsFailed") {
      this.fail(node, causeOf(error));
    } else if (!node.name || node.failed) {
      // A suite has no result of its own.
    } else if (!node.completed || data.skip !== undefined || data.todo !== undefined) {
      this.#write("fail", node.name, "The test was skipped while it ran");
    } else if (node.planned().length > 1) {
      this.#write("drop", node.name);
      node.name = "";
    } else if (passed) {
      this.#beforePass();
      this.#write("pass", node.name);
    }
  }
}

exports.TestNode = TestNode;
exports.TestTree = TestTree;
