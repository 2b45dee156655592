import { Timer } from "lucide-react";
import { clockText, useSecondsUntil } from "../../lib/countdown";
import { dateTime } from "../../lib/format";

const WARNINGS = [
  [0, "bad", "Time is up."],
  [60, "bad", "One minute is left."],
  [300, "warn", "Five minutes are left."],
] as const;

export function Countdown({ deadline }: { deadline: string }) {
  const seconds = useSecondsUntil(deadline);
  const [, tone = "neutral", warning] = WARNINGS.find(([most]) => seconds <= most) ?? [];
  return (
    <>
      <span
        className="countdown"
        data-tone={tone}
        role="timer"
        aria-label="Time left"
        title={`Ends ${dateTime(deadline)}`}
      >
        <Timer />
        {seconds > 0 ? clockText(seconds) : "Time is up"}
      </span>
      <span className="unseen" role="alert">
        {warning}
      </span>
    </>
  );
}
