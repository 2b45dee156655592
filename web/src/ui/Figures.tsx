import type { ReactNode } from "react";
import { dateTime, fromNow, NONE, number, percent } from "../lib/format";
import type { Tone } from "./Stamp";

type Entries = Record<string, ReactNode>;

function Terms({ className, of }: { className: string; of: Entries }) {
  const known = Object.entries(of).filter(([, value]) => value != null && value !== false && value !== "");
  return (
    <dl className={className}>
      {known.map(([name, value]) => (
        <div key={name}>
          <dt className={className === "stats" ? "eyebrow" : undefined}>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Names and values, one pair a line. Values that are missing are left out. */
export const Facts = ({ of }: { of: Entries }) => <Terms className="facts" of={of} />;

/** Headline figures, side by side. */
export const Stats = ({ of }: { of: Entries }) => <Terms className="stats" of={of} />;

export function Time({ at }: { at: string | null | undefined }) {
  return at ? (
    <time className="nowrap" dateTime={at} title={dateTime(at)}>
      {fromNow(at)}
    </time>
  ) : (
    NONE
  );
}

export function Digest({ value }: { value: string }) {
  return <code title={value}>{value.slice(0, 16)}</code>;
}

export function ScoreRing({ score }: { score: number | null | undefined }) {
  const value = score ?? 0;
  const circle = { cx: 50, cy: 50, pathLength: 100 };
  return (
    <div
      className="ring"
      data-tone={value >= 85 ? "good" : value >= 50 ? "warn" : "bad"}
      role="img"
      aria-label={score == null ? "No score" : `Score ${number(score)} of 100`}
    >
      <svg viewBox="0 0 100 100" aria-hidden="true">
        <circle {...circle} className="ticks" r="48.5" strokeWidth="2.5" strokeDasharray="0.2 2.3" />
        <circle {...circle} className="track" r="41" strokeWidth="7" />
        <circle {...circle} className="arc" r="41" strokeWidth="7" strokeDasharray={`${value} 100`} />
      </svg>
      <strong>{number(score)}</strong>
      <span className="eyebrow">{score == null ? "no score" : "of 100"}</span>
    </div>
  );
}

/** Parts of a whole. The figures must stand beside it as text. */
export function Bar({ total, parts }: { total: number; parts: Partial<Record<Tone, number>> }) {
  return (
    <div className="bar" aria-hidden="true">
      {Object.entries(parts).map(
        ([tone, part]) => part > 0 && <i key={tone} data-tone={tone} style={{ width: `${(100 * part) / total}%` }} />,
      )}
    </div>
  );
}

export function PassSplit({ label, passed, total }: { label: string; passed: number; total: number }) {
  return (
    <div className="stack tight">
      <div className="row spread small">
        <strong>{label}</strong>
        <span className="muted">
          {passed} of {total} passed{passed < total && `, ${total - passed} failed`}
        </span>
      </div>
      <Bar total={total} parts={{ good: passed, bad: total - passed }} />
    </div>
  );
}

/** An estimate within its interval, on a scale from 0 to 1. */
export function Interval({ value, low, high }: { value: number; low: number; high: number }) {
  return (
    <div className="interval" role="img" aria-label={`${percent(value)}, between ${percent(low)} and ${percent(high)}`}>
      <i style={{ left: `${low * 100}%`, width: `${(high - low) * 100}%` }} />
      <b style={{ left: `${value * 100}%` }} />
    </div>
  );
}
