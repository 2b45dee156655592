import type { Schemas } from "../../api/client";

export const verdictSeries = [
  { key: "accepted", title: "Accepted", colour: "chart-good", verdicts: ["ACCEPTED"] },
  { key: "wrong", title: "Wrong or crashed", colour: "chart-bad", verdicts: ["WRONG_ANSWER", "RUNTIME_ERROR"] },
  {
    key: "limit",
    title: "Over a limit",
    colour: "chart-warn",
    verdicts: ["TIME_LIMIT_EXCEEDED", "MEMORY_LIMIT_EXCEEDED", "OUTPUT_LIMIT_EXCEEDED"],
  },
  { key: "compile", title: "Compile error", colour: "chart-info", verdicts: ["COMPILE_ERROR"] },
  { key: "policy", title: "Policy blocked", colour: "chart-violet", verdicts: ["POLICY_BLOCKED"] },
  { key: "unavailable", title: "Unavailable", colour: "edge", verdicts: ["RUNNER_UNAVAILABLE", "GENERATION_FAILED"] },
];

const DAY_MS = 86_400_000;

/** A row for each day since the first of the last 30 that had a verdict, and for a week at least. */
export function verdictRows(days: Schemas["VerdictDay"][], now: number): Record<string, string | number>[] {
  const rows = Array.from({ length: 30 }, (_, index) => {
    const date = new Date(now - (29 - index) * DAY_MS);
    const entries = days.filter(({ day }) => day.startsWith(date.toISOString().slice(0, 10)));
    const counts: Record<string, number> = Object.assign({}, ...entries.map((entry) => entry.verdicts));
    const sums = verdictSeries.map(({ key, verdicts }) => [
      key,
      verdicts.reduce((sum, verdict) => sum + (counts[verdict] ?? 0), 0),
    ]);
    return {
      name: date.toLocaleDateString(undefined, { day: "numeric", month: "short", timeZone: "UTC" }),
      ...Object.fromEntries(sums),
    };
  });
  const first = rows.findIndex((row) => verdictSeries.some(({ key }) => row[key] > 0));
  return rows.slice(first < 0 ? -7 : Math.min(first, 23));
}
