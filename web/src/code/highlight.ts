import c from "highlight.js/lib/languages/c";
import cpp from "highlight.js/lib/languages/cpp";
import go from "highlight.js/lib/languages/go";
import java from "highlight.js/lib/languages/java";
import javascript from "highlight.js/lib/languages/javascript";
import json from "highlight.js/lib/languages/json";
import python from "highlight.js/lib/languages/python";
import typescript from "highlight.js/lib/languages/typescript";
import { createLowlight } from "lowlight";

export interface Token {
  text: string;
  className?: string;
}

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

const lowlight = createLowlight({ c, cpp, go, java, javascript, json, python, typescript });
// Grammars are regular expressions, which can be slow on long hostile input.
const LONGEST_HIGHLIGHTED = 30_000;

function flatten(node: Node, className?: string): Token[] {
  if (node.type === "text") return [{ text: node.value, className }];
  if (node.type !== "element") return [];
  const [own] = node.properties.className as string[];
  return node.children.flatMap((child) => flatten(child, own));
}

export function highlightLines(source: string, language: string): Token[][] {
  const text = source.replaceAll("\r\n", "\n").replace(/\n$/, "");
  const plain = text.length > LONGEST_HIGHLIGHTED || !lowlight.registered(language);
  const tokens: Token[] = plain
    ? [{ text }]
    : lowlight.highlight(language, text).children.flatMap((node) => flatten(node));
  const lines: Token[][] = [[]];
  for (const token of tokens)
    token.text.split("\n").forEach((piece, index) => {
      if (index > 0) lines.push([]);
      if (piece) lines.at(-1)?.push({ ...token, text: piece });
    });
  return lines;
}
