import { expect, test } from "vitest";
import { count, duration, fromNow, memory, NONE, percent, words } from "./format";

test.each([
  [0, "0 ms"],
  [1540, "1.5 s"],
  [90_000, "2 min"],
  [3_599_000, "1 h"],
  [5_400_000, "1 h 30 min"],
  [null, NONE],
])("a duration of %s ms reads %s", (ms, text) => expect(duration(ms)).toBe(text));

test("zero is a value, not a gap", () => expect([percent(0), memory(0)]).toEqual(["0%", "0 KiB"]));

test("times are told relative to now, in both directions", () => {
  const now = Date.parse("2027-01-10T12:00:00Z");
  const times = ["2027-01-10T11:59:30Z", "2027-01-10T09:00:00Z", "2027-01-17T11:59:00Z"];
  expect(times.map((time) => fromNow(time, now))).toEqual(["just now", "3 hours ago", "in 7 days"]);
});

test("names and counts read as English", () => {
  expect([words("TIME_LIMIT_EXCEEDED"), count(1, "test"), count(1200, "test")]).toEqual([
    "Time limit exceeded",
    "1 test",
    "1,200 tests",
  ]);
});
