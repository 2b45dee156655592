import assert from "node:assert/strict";
import test from "node:test";
import { limitedMap } from "./solution.js";
import { turns } from "./turns.mjs";

test("reaches the limit and stays within it", async () => {
  let running = 0;
  let most = 0;
  await limitedMap([1, 2, 3, 1, 2, 3], 3, async (count) => {
    most = Math.max(most, ++running);
    await turns(count);
    running--;
  });
  assert.equal(most, 3);
});

test("a slow item holds up no other", async () => {
  const finished = [];
  await limitedMap([30, 1, 2, 3], 2, (count) => turns(count).then(() => finished.push(count)));
  assert.deepEqual(finished, [1, 2, 3, 30]);
});
