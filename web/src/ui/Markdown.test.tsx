import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./Markdown";

const render = (text: string) => renderToStaticMarkup(<Markdown>{text}</Markdown>);

test.each([
  "<script>alert(1)</script>",
  "<img src=x onerror=alert(1)>",
  "[link](javascript:alert(1))",
  "![picture](https://example.test/pixel.png)",
])("%s makes no active element", (text) => expect(render(text)).not.toMatch(/<(script|img|a)\b/));

test("HTML stays readable as text", () => expect(render("Return a List<String>.")).toContain("List&lt;String&gt;"));

test("tables and links are kept", () => {
  expect(render("| a |\n|---|\n| [b](https://example.test) |")).toMatch(/<td><a href="https:\/\/example.test"/);
});
