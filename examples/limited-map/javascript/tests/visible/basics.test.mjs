import assert from "node:assert/strict";
import test from "node:test";
import { limitedMap } from "./solution.js";
import { turns } from "./turns.mjs";

test("keeps the order of the items", async () => {
  const doubled = await limitedMap([5, 1, 2], 2, (count) => turns(count).then(() => 2 * count));
  assert.deepEqual(doubled, [10, 2, 4]);
});

test("passes an error on", async () => {
  const failing = limitedMap([1], 1, () => Promise.reject(new Error("no luck")));
  await assert.rejects(failing, /no luck/);
});
