import { expect, test } from "vitest";
import { highlightLines } from "./highlight";
import { compilerMarks, differenceMarks } from "./marks";

test.each([
  ["CandidateSolution.java:3: error: ';' expected\n  int x\n       ^", { from: 3, note: "error: ';' expected" }],
  ["solution.cpp:7:12: warning: unused\nsolution.cpp:2:1: note: here", { from: 7, column: 12, tone: "warn" }],
  ["./solution.go:4:2: undefined: x", { from: 4, column: 2, note: "undefined: x" }],
  [
    '  File "/box/solution.py", line 2\r\n    def\r\nSyntaxError: invalid syntax',
    { from: 2, note: "SyntaxError: invalid syntax" },
  ],
  ["/box/solution.js:5\n}}\n ^\n\nSyntaxError: Unexpected token", { from: 5, note: "SyntaxError: Unexpected token" }],
])("the place in %j is marked", (log, mark) => expect(compilerMarks(log)).toMatchObject([mark]));

test("other files' errors are not marked", () => expect(compilerMarks("Main.java:9: error: no")).toEqual([]));

test("differences are marked at each side's own line numbers", () => {
  expect(differenceMarks("a\nb\nc", "a\nx\ny\nc\n")).toMatchObject([[{ from: 2, to: 2 }], [{ from: 2, to: 3 }]]);
});

test.each(["java", "python", "no such language"])("highlighting as %s keeps every line's text", (language) => {
  const lines = ["/* one", 'two */ String s = "<b>&amp;";', "", "\t'''"];
  const highlighted = highlightLines(`${lines.join("\r\n")}\r\n`, language);
  expect(highlighted.map((tokens) => tokens.map((token) => token.text).join(""))).toEqual(lines);
});
