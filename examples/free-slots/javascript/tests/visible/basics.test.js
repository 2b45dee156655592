const assert = require("node:assert/strict");
const { describe, it } = require("node:test");
const { freeSlots } = require("./solution.js");

describe("freeSlots", () => {
  it("finds the gaps", () => {
    assert.deepEqual(freeSlots(60, [[30, 40], [10, 20]]), [[0, 10], [20, 30], [40, 60]]);
  });

  it("leaves an empty day whole", () => {
    assert.deepEqual(freeSlots(60, []), [[0, 60]]);
  });
});
