import assert from "node:assert/strict";
import test from "node:test";
import { History } from "./solution";

for (const state of [0, undefined]) {
  test(`${state} is a state`, () => {
    const history = new History<number | undefined>(state, 10);
    history.record(1);
    assert.deepEqual([history.undo(), history.current], [true, state]);
  });
}

test("undoes exactly as deep as asked", () => {
  const history = new History(1, 2);
  for (const state of [2, 3, 4]) history.record(state);
  assert.deepEqual([history.undo(), history.undo(), history.undo()], [true, true, false]);
  assert.equal(history.current, 2);
});
