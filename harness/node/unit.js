// Runs test files with node:test, one after another, each with modules of its own.
"use strict";

const assert = require("node:assert");
const channel = require("./channel.js");
const { EventLoop, nextTurn } = require("./event_loop.js");
const { folder, describe, describeSyntax } = require("./failures.js");
const { Guard } = require("./guard.js");
const { Loader } = require("./loader.js");
const { SealedMap, SealedSet } = require("./sealed.js");
const { TestApi, inert } = require("./test_api.js");
const { TestTree } = require("./test_tree.js");

/** @typedef {import("./test_tree.js").TestNode} TestNode */

const { apply } = Reflect;

/** Until the job comes, records go nowhere. */
let write = channel.signer("", () => {});
const guard = new Guard((message) => end("tamper", message));
const tree = new TestTree((...record) => apply(write, undefined, record), checkIntegrity);
const api = new TestApi(tree);
/** @type {EventLoop | undefined} */
let loop;

/** @param {string} kind @param {string} message */
function end(kind, message) {
  write(kind, message);
  write("done");
  channel.exit();
}

function checkIntegrity() {
  guard.check();
  if (loop?.isWatched() === false) end("tamper", "The solution hides uncaught errors");
}

/**
 * An error fails the test whose work it was, even if that has ended.
 * @param {unknown} thrown
 */
function onUncaught(thrown) {
  const node = api.current();
  if (node.abort) node.abort(thrown);
  else tree.fail(node, thrown);
}

function onStuck() {
  const abort = [...api.running].pop();
  const message = "It waits for a promise that never settles";
  if (!abort) return end("broken", message);
  abort(new Error(message));
  // The loop must have had work, or it would not say when it is out of work again.
  return void nextTurn();
}

/** @param {TestNode} file @param {Loader} loader @param {string} entry */
async function runFile(file, loader, entry) {
  const path = folder() + file.title;
  try {
    // The tests may compute the solution's path. A fault is raised again when they load it.
    await loader.prepare(path);
    await loader.prepare(entry).catch(() => {});
    await loader.run(path);
    checkIntegrity();
    if (file.prefix) tree.dropExpected(file.prefix);
  } catch (thrown) {
    write("broken", describe(thrown)[1]);
  }
  for (let known = -1; known < file.children.length;) {
    known = file.children.length;
    await file.childrenReported();
    // More tests may be declared late. An `after` hook may be what lets the loop run out of work.
    if (known === 0 || !api.cleansUp) await loop?.idle();
  }
}

/**
 * One for each test file, which knows that file and the helpers.
 * @param {Map<string, string>} sources @param {string[]} names
 */
function makeLoaders(sources, names) {
  const forTests = guard.protect([...sources.values()].join("\n"), []);
  forTests.set("node:test", api.exports);
  const forSolution = new SealedMap([["node:test", inert]]);
  return names.map((main) => {
    const [tests, secrets] = [new SealedMap(), new SealedSet()];
    for (const [name, source] of sources) {
      if (name === main || !names.includes(name)) tests.set(folder() + name, source);
      if (name === main || name.endsWith(".json")) secrets.add(folder() + name);
    }
    return new Loader(folder() + main, { tests, secrets, forTests, forSolution });
  });
}

async function warmUp() {
  await api.runFile(tree.add(tree.root, "\0", "\0"), async () => {
    await api.exports.test("", (/** @type {any} */ context) => {
      assert.deepStrictEqual([{ a: 1 }], [{ a: 1 }]);
      context.assert?.ok(true);
    });
  });
}

/** @param {channel.Parcel} parcel */
async function run(parcel) {
  write = channel.signer(parcel.text("key"), channel.send);
  loop = new EventLoop(onUncaught, onStuck);
  const entry = folder() + parcel.text("entry");
  const names = parcel.texts("run");
  const loaders = makeLoaders(parcel.beneath("test/"), names);
  try {
    loaders[0]?.open(entry);
  } catch (error) {
    end("syntax", describeSyntax(/** @type {Error} */ (error)));
  }

  const files = names.map((name) =>
    tree.add(tree.root, name, names.length > 1 ? `${name} > ` : ""),
  );
  for (const file of files.filter(({ prefix }) => prefix))
    for (const title of parcel.texts(`declared/${file.title}`)) tree.expect(file.prefix + title);
  for (let at = 0; at < files.length; at++) {
    await api.runFile(files[at], () => runFile(files[at], loaders[at], entry));
    if (api.cleansUp) await loop.idle();
  }
  checkIntegrity();
  write("done");
  channel.exit();
}

exports.run = run;
exports.warmUp = warmUp;
