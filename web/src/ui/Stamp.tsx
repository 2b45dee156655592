import { LoaderCircle } from "lucide-react";
import { words } from "../lib/format";

export type Tone = "neutral" | "good" | "bad" | "warn" | "info";

const WORKING = ["queued", "generating", "testing", "repairing", "running", "grading"];

// Verdicts, statuses and decisions. What is our fault, or no verdict on the code, is never red.
const namesByTone: Partial<Record<Tone, string[]>> = {
  good: [
    "accepted",
    "passed",
    "pass",
    "published",
    "active",
    "healthy",
    "finished",
    "completed",
    "open",
    "hired",
    "applied",
  ],
  bad: [
    "wrong_answer",
    "runtime_error",
    "time_limit_exceeded",
    "memory_limit_exceeded",
    "output_limit_exceeded",
    "compile_error",
    "policy_blocked",
    "failed",
    "reject",
    "rejected",
  ],
  warn: ["runner_unavailable", "generation_failed", "error", "hold", "expired", "draft"],
  info: [...WORKING, "in_progress", "submitted", "preview"],
};

export function toneOf(name: string): Tone {
  const found = Object.entries(namesByTone).find(([, names]) => names.includes(name.toLowerCase()));
  return found ? (found[0] as Tone) : "neutral";
}

export const isWorking = (status: string): boolean => WORKING.includes(status);

export function Stamp({ children: name, tone = toneOf(name) }: { children: string; tone?: Tone }) {
  return (
    <span className="stamp" data-tone={tone}>
      {isWorking(name) && <LoaderCircle className="spinning" />}
      {words(name)}
    </span>
  );
}

export function Tags({ names }: { names: readonly string[] }) {
  return (
    <span className="tags">
      {names.map((name) => (
        <span className="tag" key={name}>
          {name}
        </span>
      ))}
    </span>
  );
}
