import { readFileSync } from "node:fs";

const input: string = readFileSync(0, "utf8");
const counts: Record<string, number> = {};
for (const word of input.toLowerCase().match(/[a-z]+/g) ?? []) {
  counts[word] = (counts[word] ?? 0) + 1;
}
const ranked = Object.entries(counts).sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1));
console.log(ranked.slice(0, Number.parseInt(input)).flat().join(" "));
