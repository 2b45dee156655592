import { expect, test } from "vitest";
import { blankRecord, type ChallengeRecord, finished, parseRecord } from "./record";

const sent = (record: ChallengeRecord): unknown => JSON.parse(JSON.stringify(finished(record)));

test("a stored challenge is sent back unchanged, with the keys that the form does not show", () => {
  const record = {
    task_id: "half",
    kind: "script" as const,
    weights: { hidden: 2 },
    limits: { wall: 9, time: 1 },
    languages: { python: { tests: "assert half(4) == 2", stop_tokens: ["\ndef"], wrong: ["x"] } },
  };
  expect(sent(record)).toEqual(record);
});

test("blank fields are dropped, but a case's empty input is kept", () => {
  const record = {
    ...blankRecord,
    title: "Café sums!",
    tags: [" a", ""],
    limits: { time: undefined },
    cases: [{ name: "", input: "", output: "0" }],
  };
  expect(sent(record)).toEqual({
    task_id: "cafe-sums",
    kind: "cases",
    title: "Café sums!",
    tags: ["a"],
    cases: [{ input: "", output: "0" }],
    languages: { python: {} },
  });
});

test("a change of kind converts tests and leaves cases behind", () => {
  const record: ChallengeRecord = {
    ...blankRecord,
    task_id: "x",
    kind: "unit",
    languages: { go: { tests: "package x" } },
  };
  expect(sent(record)).toEqual({
    task_id: "x",
    kind: "unit",
    languages: { go: { tests: { "solution_test.go": "package x" } } },
  });
});

test("JSON with a byte order mark and CRLF is read", () =>
  expect(parseRecord('\uFEFF{"kind":\r\n"unit"}\r\n').kind).toBe("unit"));

test.each(["[]", "{}", '{"kind":"cases","cases":[null]}', '{"kind":"unit","languages":{"go":{"wrong":"x"}}}'])(
  "%s is refused",
  (text) => expect(() => parseRecord(text)).toThrow(/challenge/),
);
