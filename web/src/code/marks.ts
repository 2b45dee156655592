import { diffLines } from "diff";
import type { Tone } from "../ui/Stamp";

/** Lines to point at, counted from 1, both ends included. */
export interface Mark {
  from: number;
  to?: number;
  column?: number;
  tone: Tone;
  note?: string;
}

// javac, gcc, go and esbuild write FILE:LINE[:COLUMN]; Python writes File "FILE", line LINE.
const PLACE = /solution\.\w+(?::(\d+)(?::(\d+))?:?|", line (\d+))(.*)/i;
const EXCEPTION = /^\s*(?:\w*Error|\w+Exception)\b.*/;

/** The places in the solution that a compiler's log complains about. */
export function compilerMarks(log: string): Mark[] {
  const lines = log.split(/\r?\n/);
  const marks = lines.flatMap((line, index): Mark[] => {
    const [found, number, column, pythonNumber, rest = ""] = PLACE.exec(line) ?? [];
    if (!found || /^\s*note:/.test(rest)) return [];
    const note =
      (!pythonNumber && rest.trim()) ||
      lines
        .slice(index)
        .find((later) => EXCEPTION.test(later))
        ?.trim();
    const tone = /^\s*warning/.test(rest) ? "warn" : "bad";
    return [{ from: Number(number ?? pythonNumber), column: column ? Number(column) : undefined, tone, note }];
  });
  return marks.slice(0, 50);
}

/** The lines that only one of two texts has. Texts that differ too widely to compare quickly get no marks. */
export function differenceMarks(left: string, right: string): [Mark[], Mark[]] {
  const marks: [Mark[], Mark[]] = [[], []];
  let [leftLine, rightLine] = [1, 1];
  for (const { added, removed, count } of diffLines(`${left.trimEnd()}\n`, `${right.trimEnd()}\n`, {
    maxEditLength: 2000,
  }) ?? []) {
    if (removed) marks[0].push({ from: leftLine, to: leftLine + count - 1, tone: "info" });
    if (added) marks[1].push({ from: rightLine, to: rightLine + count - 1, tone: "info" });
    if (!added) leftLine += count;
    if (!removed) rightLine += count;
  }
  return marks;
}
