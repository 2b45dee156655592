import { readFileSync } from "node:fs";

const given: number = Number(readFileSync(0, "utf8"));
console.log(2 * given);
