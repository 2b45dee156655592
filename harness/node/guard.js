// Keeps a solution from changing what its checks are made of. Only the built-ins that the tests
// or the harness name are locked, so polyfills still work, and so do the tests' own mocks.
"use strict";

const assert = require("node:assert");
const { createRequire, isBuiltin } = require("node:module");
const { folder } = require("./failures.js");
const { importsOf, isPath } = require("./loader.js");
const { SealedMap } = require("./sealed.js");

const { apply, defineProperty, getOwnPropertyDescriptor, getPrototypeOf } = Reflect;
const { is } = Object;

/** @param {string} source */
function wordsOf(source) {
  return new Set(source.match(/[\w$\u00aa-\uffff]+/g));
}

const GLOBALS = wordsOf(`Array BigInt Boolean Buffer Date Error Function JSON Map Math Number Object
  Promise RangeError Reflect RegExp Set String Symbol TypeError console globalThis isFinite isNaN
  parseFloat parseInt process queueMicrotask setImmediate setTimeout structuredClone`);
/** A script's solution may declare these for itself, so they are not among the globals above. */
const RARER_ERRORS = wordsOf("AggregateError EvalError ReferenceError SyntaxError URIError");
const NAMESPACES = [Array, BigInt, Buffer, JSON, Math, Number, Object, Reflect, String];
const PROTOTYPES = [Array, Map, Number, Set, String].map((type) => type.prototype);
/** What the harness itself calls once the solution has started. */
const USED_BY_HARNESS = wordsOf("Error Object Promise Reflect assign defineProperty find flatMap");
const MOCKED_BY_TIMERS = ["Date", "setImmediate", "setTimeout"];

/** Locking any of these would cost V8 its fast paths, so they are only watched. */
const WATCHED = /** @type {[string, object, PropertyKey][]} */ ([
  ["the iterator of arrays", Array.prototype, Symbol.iterator],
  ["the iterator of arrays", getPrototypeOf([].values()), "next"],
  ["Promise.prototype.then", Promise.prototype, "then"],
  ["Promise.all", Promise, "all"],
  ["RegExp.prototype.exec", RegExp.prototype, "exec"],
  ["RegExp.prototype.test", RegExp.prototype, "test"],
  ["Promise.prototype.constructor", Promise.prototype, "constructor"],
]).map(([title, owner, key]) => ({ title, owner, key, value: Reflect.get(owner, key) }));

/**
 * The names that the tests use and do not replace themselves.
 * @param {string} source
 */
function wordsToLock(source) {
  const words = wordsOf(source);
  const replaced = Array.from(source.matchAll(/\.(\w+)\s*=[^=>]/g), (match) => match[1]);
  if (/\bmock\b|defineProperty|(prototype|global\w*|Math)\[/.test(source))
    for (const match of source.matchAll(/[,[=]\s*["'`](\w+)["'`]/g)) replaced.push(match[1]);
  if (words.has("timers")) replaced.push(...MOCKED_BY_TIMERS);
  for (const word of USED_BY_HARNESS) words.add(word);
  // A locked constructor would cost V8 its fast paths.
  for (const word of [...replaced, "constructor"]) words.delete(word);
  return words;
}

/**
 * Locks a property in a way that still lets an heir of `owner` assign its own.
 * @param {object} owner @param {string} key @param {unknown} value @param {() => void} onAttempt
 */
function trap(owner, key, value, onAttempt) {
  defineProperty(owner, key, {
    configurable: false,
    get: () => value,
    set(replacement) {
      const own = { value: replacement, writable: true, enumerable: true, configurable: true };
      if (this !== owner) defineProperty(Object(this), key, own);
      else if (replacement !== value) onAttempt();
    },
  });
}

/** @param {object} owner @param {string} key */
function lock(owner, key) {
  const value = getOwnPropertyDescriptor(owner, key)?.value;
  if (value) defineProperty(owner, key, { writable: false, configurable: false });
}

/**
 * Keeps `instanceof`, and so `assert.throws`, from being redefined for a class or its parent.
 * @param {unknown} type
 */
function lockInstanceTest(type) {
  if (typeof type === "function")
    defineProperty(type, Symbol.hasInstance, { value: type[Symbol.hasInstance] });
}

/**
 * A function that is not strict gives its caller away, and with it the text of a test.
 * @param {string} source All the tests' text.
 */
function hideTextOfCallers(source) {
  const { toString } = Function.prototype;
  const search = String.prototype.includes;
  const includes = search.bind(source);
  const whole = source.trim();
  const hiding = {
    toString() {
      const text = apply(toString, this, []);
      return includes(text) || apply(search, text, [whole]) ? "function () { [a test's code] }" : text;
    },
  };
  defineProperty(Function.prototype, "toString", { value: hiding.toString });
}

class Guard {
  #tamper;

  /** @param {(message: string) => void} tamper */
  constructor(tamper) {
    this.#tamper = tamper;
    assert.equal = this.#checkingCoercion(assert.equal);
    for (const owner of [assert, assert.strict])
      for (const [key, value] of Object.entries(owner))
        trap(owner, key, value, this.#reporter(`assert.${key}`));
  }

  /** @param {string} title */
  #reporter(title) {
    return () => this.#tamper(`The solution replaced ${title}`);
  }

  /**
   * An object equals everything under == only by changing its value.
   * @param {Function} equal
   */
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
    const words = wordsToLock(source);
    for (const name of exports) words.delete(name);
    /** @param {object} owner */
    const named = (owner) => Object.getOwnPropertyNames(owner).filter((key) => words.has(key));

    const packages = this.#loadPackages(source);
    for (const owner of [...NAMESPACES, ...packages.values()])
      for (const key of named(owner)) lock(owner, key);
    for (const owner of PROTOTYPES)
      for (const key of named(owner)) {
        const method = getOwnPropertyDescriptor(owner, key)?.value;
        if (typeof method === "function") trap(owner, key, method, () => {});
      }
    for (const name of [...GLOBALS, ...RARER_ERRORS].filter((word) => words.has(word))) {
      lock(globalThis, name);
      lockInstanceTest(getOwnPropertyDescriptor(globalThis, name)?.value);
    }
    lock(process, "emit");
    hideTextOfCallers(source);
    if (words.has("stringify"))
      for (const { name, prototype } of [Object, Array])
        trap(prototype, "toJSON", undefined, this.#reporter(`${name}.prototype.toJSON`));

    for (const prefix of ["", "node:"])
      packages.set(`${prefix}assert`, assert).set(`${prefix}assert/strict`, assert.strict);
    return packages;
  }

  /** @param {string} source */
  #loadPackages(source) {
    /** @type {Map<string, any>} */
    const packages = new SealedMap();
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
      if (getOwnPropertyDescriptor(owner, key)?.value !== value) this.#reporter(title)();
    }
  }
}

exports.GLOBALS = GLOBALS;
exports.Guard = Guard;
exports.lock = lock;
exports.wordsOf = wordsOf;
