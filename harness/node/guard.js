// Keeps a solution from changing what its checks are made of. Only the built-ins that the tests
// name are locked, so a polyfill still works, and so does a mock that the tests set up.
"use strict";

const assert = require("node:assert");
const { createRequire, isBuiltin } = require("node:module");
const { folder } = require("./failures.js");
const { importsOf, isPath } = require("./loader.js");

const { apply, defineProperty, getOwnPropertyDescriptor, getPrototypeOf } = Reflect;
const { is } = Object;

const GLOBALS = [
  "Array BigInt Boolean Buffer Date Error Function JSON Map Math Number Object Promise RangeError",
  "Reflect RegExp Set String Symbol TypeError console globalThis isFinite isNaN parseFloat parseInt",
  "process structuredClone",
].flatMap((line) => line.split(" "));
const NAMESPACES = [Array, BigInt, Buffer, JSON, Math, Number, Object, Reflect, String];
const PROTOTYPES = [Array, Function, Map, Number, Set, String].map((type) => type.prototype);
/** Objects inherit these and assign their own, which a locked original would forbid. */
const OVERRIDDEN = ["constructor", "toString", "valueOf", "call", "apply", "bind"];

/** Locking any of these would cost V8 its fast paths, so they are only watched. */
const WATCHED = /** @type {[string, object, PropertyKey][]} */ ([
  ["the iterator of arrays", Array.prototype, Symbol.iterator],
  ["the iterator of arrays", getPrototypeOf([].values()), "next"],
  ["Promise.prototype.then", Promise.prototype, "then"],
  ["Promise.all", Promise, "all"],
  ["RegExp.prototype.exec", RegExp.prototype, "exec"],
  ["RegExp.prototype.test", RegExp.prototype, "test"],
  ["Array.prototype.toString", Array.prototype, "toString"],
]).map(([title, owner, key]) => ({ title, owner, key, value: Reflect.get(owner, key) }));

/** @param {string} source */
function wordsOf(source) {
  return new Set(source.match(/[\p{ID_Start}_$][\p{ID_Continue}$]*/gu));
}

/** @param {object} owner @param {string} key */
function lock(owner, key) {
  const value = getOwnPropertyDescriptor(owner, key)?.value;
  if (value) defineProperty(owner, key, { writable: false, configurable: false });
}

class Guard {
  #tamper;

  /** @param {(message: string) => void} tamper */
  constructor(tamper) {
    this.#tamper = tamper;
    assert.equal = this.#checkingCoercion(assert.equal);
    for (const owner of [assert, assert.strict])
      for (const [key, value] of Object.entries(owner))
        this.#trap(owner, `assert.${key}`, key, value);
  }

  /** @param {any} owner @param {string} title @param {string} key @param {unknown} value */
  #trap(owner, title, key, value) {
    const report = () => this.#tamper(`The solution replaced ${title}`);
    defineProperty(owner, key, {
      configurable: false,
      get: () => value,
      set(replacement) {
        const own = { value: replacement, writable: true, enumerable: true, configurable: true };
        if (this !== owner) defineProperty(this, key, own);
        else if (replacement !== value) report();
      },
    });
  }

  /** An object equals everything under == only by changing its value. @param {Function} equal */
  #checkingCoercion(equal) {
    /** @param {any} one @param {any} other */
    const check = (one, other) => {
      if (Object(one) !== one || Object(other) === other || other === null || other === undefined)
        return;
      if (!is(one + "", one + "")) this.#tamper("An object changes its value to equal everything");
    };
    return (/** @type {unknown[]} */ ...values) => {
      check(values[0], values[1]);
      check(values[1], values[0]);
      apply(equal, undefined, values);
    };
  }

  /**
   * Call before the solution runs. Returns the packages that the tests import, loaded and locked.
   * @param {string} source All the tests' text.
   * @param {string[]} exports Names that the solution is to define.
   */
  protect(source, exports) {
    const words = wordsOf(source);
    const replaced =
      /(?:\.(?:method|getter|setter|property)\([^,]+,\s*["'`]|\.(?=\w+\s*=[^=>]))(\w+)/g;
    for (const [, name] of source.matchAll(replaced)) words.delete(name);
    if (words.has("timers")) words.delete("Date");
    for (const name of [...OVERRIDDEN, ...exports]) words.delete(name);

    const packages = this.#loadPackages(source);
    lock(process, "emit");
    for (const owner of [...NAMESPACES, ...PROTOTYPES, ...packages.values()])
      for (const key of Object.getOwnPropertyNames(owner)) if (words.has(key)) lock(owner, key);
    for (const name of GLOBALS) if (words.has(name)) lock(globalThis, name);
    if (words.has("stringify"))
      for (const type of [Object, Array])
        this.#trap(type.prototype, `${type.name}.prototype.toJSON`, "toJSON", undefined);

    for (const prefix of ["", "node:"])
      packages.set(`${prefix}assert`, assert).set(`${prefix}assert/strict`, assert.strict);
    return packages;
  }

  /** @param {string} source */
  #loadPackages(source) {
    /** @type {Map<string, any>} */
    const packages = new Map();
    for (const name of importsOf(source)) {
      if (isPath(name) || (isBuiltin(name) && !/^(node:)?util$/.test(name))) continue;
      try {
        packages.set(name, Object(createRequire(folder())(name)));
      } catch {
        // The tests report it, if they really import it.
      }
    }
    return packages;
  }

  /** Reports a change to what cannot be locked. */
  check() {
    for (let at = 0; at < WATCHED.length; at++) {
      const { title, owner, key, value } = WATCHED[at];
      if (getOwnPropertyDescriptor(owner, key)?.value !== value)
        this.#tamper(`The solution replaced ${title}`);
    }
  }
}

exports.GLOBALS = GLOBALS;
exports.Guard = Guard;
exports.lock = lock;
exports.wordsOf = wordsOf;
