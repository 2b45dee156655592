import { readFileSync } from "node:fs";

const input: string = readFileSync(0, "utf8");
console.log(Number.parseInt(input));
