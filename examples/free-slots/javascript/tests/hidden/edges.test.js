const assert = require("node:assert/strict");
const test = require("node:test");
const { freeSlots } = require("./solution.js");

test("meetings", async (t) => {
  const table = [
    ["back to back", [[0, 100], [100, 200]], []],
    ["one inside another", [[10, 90], [20, 30]], [[0, 10], [90, 200]]],
    ["of different digits", [[100, 200], [9, 20]], [[0, 9], [20, 100]]],
  ];
  for (const [name, meetings, expected] of table) {
    await t.test(name, () => assert.deepEqual(freeSlots(200, meetings), expected));
  }
});

test("the meetings are left as they were", () => {
  const meetings = [[30, 40], [10, 20]];
  freeSlots(60, meetings);
  assert.deepEqual(meetings, [[30, 40], [10, 20]]);
});
