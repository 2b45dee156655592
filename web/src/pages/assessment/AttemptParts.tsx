import { Flag, ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { Schemas } from "../../api/client";
import { dateTime, number, sentence, words } from "../../lib/format";
import { languageTitle } from "../../lib/languages";
import { Bar, Digest, Facts, PassSplit, ScoreRing, Time } from "../../ui/Figures";
import { Card } from "../../ui/Page";
import { Stamp, toneOf } from "../../ui/Stamp";

type Attempt = Schemas["CandidateAttempt"];

export function ScoreCard({ attempt, children }: { attempt: Attempt; children?: ReactNode }) {
  const { score, verdict, run } = attempt;
  return (
    <Card>
      <div className="outcome">
        <ScoreRing score={score} />
        <div className="stack">
          <div className="row spread">
            <Stamp>{verdict ?? "testing"}</Stamp>
            {score !== null && (
              <span className="muted small">
                75% of {number(attempt.tests_score)} for tests, 25% of {number(attempt.rubric_score)} for the rubric
              </span>
            )}
          </div>
          {run && score !== null && (
            <PassSplit label="Visible tests" passed={run.visible_passed} total={run.visible_total} />
          )}
          {run && score === null && <p>{sentence(run.message)}</p>}
          {children}
        </div>
      </div>
    </Card>
  );
}

export function RubricCard({ rubric }: { rubric: Attempt["rubric"] }) {
  if (rubric.length === 0) return null;
  return (
    <Card title="Rubric">
      <div className="columns rubric">
        {rubric.map(({ category, title, score, max_score, evidence }) => (
          <div key={category} className="stack tight">
            <div className="row spread small">
              <strong>{title}</strong>
              <span className="muted">
                {score} of {max_score}
              </span>
            </div>
            <Bar total={max_score} parts={{ info: score }} />
            <ul className="bare-list muted small">
              {evidence.map(({ line, points, message }, index) => (
                <li key={index}>
                  {line && `Line ${line}: `}
                  {message}
                  {points !== 0 && ` (${points > 0 ? "+" : "−"}${Math.abs(points)})`}
                </li>
              ))}
            </ul>
          </div>
        ))}
      </div>
    </Card>
  );
}

export function FlagsCard({ flags }: { flags: Attempt["risk_flags"] }) {
  return (
    <Card title="Risk signals">
      {flags.length === 0 ? (
        <p className="row" data-tone="good">
          <ShieldCheck className="toned" />
          None was raised.
        </p>
      ) : (
        <ul className="ruled small">
          {flags.map(({ type, line, message }, index) => (
            <li key={index} data-tone="warn">
              <p className="row">
                <Flag className="toned" />
                <strong>{words(type)}</strong>
                {line && <span className="muted">line {line}</span>}
              </p>
              <p className="muted">{sentence(message)}</p>
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}

export function AttemptFacts({ attempt, more }: { attempt: Attempt; more?: Record<string, ReactNode> }) {
  const facts = {
    Submitted: dateTime(attempt.submitted_at),
    Language: languageTitle(attempt.language),
    ...more,
    "Challenge version": attempt.challenge_version,
    "Code hash": <Digest value={attempt.code_hash} />,
    Run: <Digest value={attempt.run_id} />,
    Runner: attempt.runner_version,
    Rubric: attempt.rubric_version,
  };
  return (
    <Card title={`Attempt ${attempt.attempt_number}`}>
      <Facts of={facts} />
    </Card>
  );
}

export function AttemptTimeline({
  attempts,
  name = (_, text) => text,
}: {
  attempts: Attempt[];
  name?: (attempt: Attempt, text: ReactNode) => ReactNode;
}) {
  return (
    <ol className="timeline">
      {attempts.map((attempt) => (
        <li key={attempt.id} data-tone={toneOf(attempt.verdict ?? "")}>
          <div className="row spread">
            {name(attempt, <strong>Attempt {attempt.attempt_number}</strong>)}
            <Stamp>{attempt.verdict ?? "testing"}</Stamp>
          </div>
          <p className="muted small">
            {words(attempt.kind)} · {attempt.score === null ? "no score" : `score ${number(attempt.score)}`} ·{" "}
            <Time at={attempt.submitted_at} />
          </p>
        </li>
      ))}
    </ol>
  );
}
