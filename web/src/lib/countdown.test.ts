import { expect, test } from "vitest";
import { clockText, noteServerTime, secondsUntil } from "./countdown";

const noon = "Sun, 10 Jan 2027 12:00:00 GMT";
const deadline = "2027-01-10T12:10:00Z";

test.each([0, 3_600_000, -86_400_000])("a device clock that is %d ms off shows the server's time left", (error) => {
  const now = Date.parse(noon) + 500 + error;
  noteServerTime(noon, now);
  expect(secondsUntil(deadline, now)).toBe(600);
  expect(secondsUntil(deadline, now + 700_000)).toBe(0);
});

test("jitter and missing headers do not move the clock", () => {
  const now = Date.parse(noon) + 500;
  noteServerTime(noon, now);
  noteServerTime(noon, now + 900);
  noteServerTime(null, now);
  expect(secondsUntil(deadline, now)).toBe(600);
});

test.each([
  [0, "00:00"],
  [599, "09:59"],
  [3661, "1:01:01"],
  [180_000, "2d 2h"],
])("%d seconds read %s", (seconds, text) => expect(clockText(seconds)).toBe(text));
