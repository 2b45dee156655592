import assert from "node:assert/strict";
import { beforeEach, describe, it } from "node:test";
import { History } from "./solution";

describe("History", () => {
  let history: History<string>;

  beforeEach(() => {
    history = new History("a", 10);
    history.record("ab");
  });

  it("undoes and redoes", () => {
    assert.deepEqual([history.undo(), history.current], [true, "a"]);
    assert.deepEqual([history.redo(), history.current], [true, "ab"]);
  });

  it("forgets what was undone after a new state", () => {
    history.undo();
    history.record("ac");
    assert.deepEqual([history.redo(), history.current], [false, "ac"]);
  });
});
