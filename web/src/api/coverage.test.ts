import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { type Document, operationsOf } from "../pages/reference/openapi";

const document = JSON.parse(readFileSync(new URL("../../../build/openapi.json", import.meta.url), "utf8")) as Document;
const files = import.meta.glob<string>(["../**/*.{ts,tsx}", "!**/*.{test,d}.*"], {
  query: "?raw",
  import: "default",
  eager: true,
});
const written = Object.values(files).join("\n");
const source = ["admin", "employer"].map((area) => written.replaceAll(/\$\{(area|useArea\(\))\}/g, area)).join("\n");

// The reference page can send any of these too.
const needNoPage = {
  "made for programs": /^\/api\/grade$/,
  "another name for run or submit, or a part of what the page reads whole":
    /code-assessments\/\{id\}\/(runs|submissions)/,
  "one row of a list that a page shows": /code-regrades\/\{id\}$/,
};

test("every path under /api has a page that calls it", () => {
  const paths = operationsOf(document)
    .map(({ path }) => path.replace(/\/events$/, ""))
    .filter((path) => path.startsWith("/api/"));
  const isCalled = (path: string) => ['"', "`"].some((quote) => source.includes(path + quote));
  expect(paths.length).toBeGreaterThan(80);
  expect(
    paths.filter((path) => !isCalled(path) && !Object.values(needNoPage).some((pattern) => pattern.test(path))),
  ).toEqual([]);
});
