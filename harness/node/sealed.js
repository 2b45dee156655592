// Collections with their own copies of the built-in methods. A solution that replaces the originals
// sees nothing of what the harness keeps in these.
"use strict";

/** @template {Function} T @param {T} type @returns {T} */
function seal(type) {
  const methods = Object.getOwnPropertyDescriptors(Object.getPrototypeOf(type.prototype));
  Object.freeze(Object.defineProperties(type.prototype, methods));
  return type;
}

exports.SealedMap = /** @type {MapConstructor} */ (seal(class extends Map {}));
exports.SealedSet = /** @type {SetConstructor} */ (seal(class extends Set {}));
