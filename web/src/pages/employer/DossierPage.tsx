import { Hourglass, ShieldCheck } from "lucide-react";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { useGet } from "../../api/queries";
import { CodeView } from "../../code/CodeView";
import { useParam, useRouteId } from "../../lib/address";
import { dateTime, duration, memory, number, words } from "../../lib/format";
import { Digest, Facts, PassSplit, Stats } from "../../ui/Figures";
import { Markdown } from "../../ui/Markdown";
import { Card, LoadedPage, Page } from "../../ui/Page";
import { Stamp } from "../../ui/Stamp";
import { Empty, Notice } from "../../ui/States";
import { type Column, Table } from "../../ui/Table";
import { Tabs } from "../../ui/Tabs";
import { AttemptFacts, AttemptTimeline, FlagsCard, RubricCard, ScoreCard } from "../assessment/AttemptParts";
import { BaselineCard } from "../assessment/Baseline";
import { flagMarks, runMarks, RunView } from "../assessment/RunView";
import { Sitting } from "../assessment/Sitting";
import { TaskView } from "../assessment/TaskView";
import { DecisionCard, Reviews, type Dossier, TimeActions } from "./Decision";
import { Replay } from "./Replay";
import { Similarity } from "./Similarity";

type Attempt = Schemas["EmployerAttempt"];

const back: [string, string] = ["Pipeline", "/employer"];

const integrityColumns: Column<Schemas["IntegrityRecord"]>[] = [
  { title: "Event", cell: (event) => words(event.type) },
  { title: "When", cell: (event) => dateTime(event.created_at) },
  { title: "Times", kind: "numeric", cell: (event) => event.count },
  { title: "Characters", kind: "numeric", cell: (event) => number(event.characters || null) },
];

function Feedback({ feedback }: { feedback: Attempt["ai_feedback"] }) {
  if (!feedback) return <Empty title="No AI feedback">It is off until an admin chooses a model.</Empty>;
  const states = {
    READY: <Markdown>{feedback.text}</Markdown>,
    PENDING: <p>It is being written.</p>,
    FAILED: <p>The model gave no answer.</p>,
  };
  return (
    <Card>
      <Notice>Advisory, from {feedback.model}. It changes no score, flag or decision.</Notice>
      {states[feedback.status]}
    </Card>
  );
}

function Evidence({ dossier, attempt }: { dossier: Dossier; attempt?: Attempt }) {
  const { task, similarity, result } = dossier;
  const tabs = {
    Code: attempt && (
      <>
        {attempt.notes && (
          <Notice tone="neutral">
            <p className="plain-text">
              <strong>The candidate's note:</strong> {attempt.notes}
            </p>
          </Notice>
        )}
        <CodeView
          title="Submitted code"
          code={attempt.code}
          language={attempt.language}
          marks={[...flagMarks(attempt.risk_flags), ...runMarks(attempt.run)]}
        />
        <RubricCard rubric={attempt.rubric} />
      </>
    ),
    Output: attempt?.run && (
      <Card>
        <RunView run={attempt.run} task={task} />
      </Card>
    ),
    Replay: <Replay id={dossier.id} />,
    Similarity: similarity && result && <Similarity report={similarity} attempt={result} />,
    Integrity: (
      <>
        <p className="muted small">
          The candidate's browser reports these, and the candidate is told so. They have innocent causes too.
        </p>
        <Table
          label="Integrity events"
          columns={integrityColumns}
          rows={dossier.integrity_events}
          empty={<Empty icon={ShieldCheck} title="Nothing was recorded" />}
        />
      </>
    ),
    "AI feedback": attempt && <Feedback feedback={attempt.ai_feedback} />,
    Statement: (
      <Card>
        <TaskView task={task} language={attempt?.language} />
      </Card>
    ),
  };
  return <Tabs label="Evidence" tabs={tabs} />;
}

function Summary({ dossier, attempt }: { dossier: Dossier; attempt?: Attempt }) {
  if (!attempt)
    return (
      <Empty icon={Hourglass} title="Nothing is submitted">
        {dossier.is_locked ? "The deadline was" : "The deadline is"} {dateTime(dossier.deadline_at)}.
      </Empty>
    );
  // The report is of today; an attempt's own figure is of when it was graded.
  const report = attempt.id === dossier.result?.id ? dossier.similarity : null;
  const alike = report?.score ?? attempt.similarity_score;
  const similarity = report?.is_conclusive === false ? "Too short" : alike !== null && `${number(alike)}%`;
  return (
    <>
      {dossier.result && attempt.id !== dossier.result.id && (
        <Notice>
          This is attempt {attempt.attempt_number}. The one that counts is{" "}
          <Link to=".">attempt {dossier.result.attempt_number}</Link>.
        </Notice>
      )}
      <ScoreCard attempt={attempt}>
        {attempt.is_trusted && (
          <PassSplit label="Hidden tests" passed={attempt.hidden_passed} total={attempt.hidden_total} />
        )}
      </ScoreCard>
      <Stats
        of={{
          "CPU time": attempt.is_trusted && duration(attempt.time_ms),
          Memory: attempt.is_trusted && memory(attempt.memory_kb),
          "Integrity risk": `${attempt.integrity_risk} of 100`,
          Similarity: similarity,
        }}
      />
    </>
  );
}

function DossierView({ dossier }: { dossier: Dossier }) {
  const [chosen] = useParam("attempt");
  const { attempts, result } = dossier;
  const attempt = attempts.find((one) => one.id === chosen) ?? result ?? attempts[0];
  const schedule = {
    Assigned: dateTime(dossier.assigned_at),
    Started: dossier.started_at && dateTime(dossier.started_at),
    Deadline: dateTime(dossier.deadline_at),
    Clock: dossier.duration_minutes ? duration(dossier.duration_minutes * 60_000) : "Untimed",
    "Test runs": dossier.run_count,
  };
  return (
    <Page
      title={dossier.candidate_name}
      lead={`${dossier.challenge_title}, for ${dossier.job_title}`}
      back={back}
      actions={
        <>
          <Stamp>{dossier.status}</Stamp>
          <TimeActions dossier={dossier} />
        </>
      }
    >
      <Sitting parts={dossier.sitting} base="/employer/assessments" />
      {dossier.is_extra_time_requested && (
        <Notice tone="warn">
          <strong>The candidate asks for extra time.</strong> {dossier.extra_time_reason}
        </Notice>
      )}
      <div className="with-aside">
        <div className="stack">
          <Summary dossier={dossier} attempt={attempt} />
          <Evidence dossier={dossier} attempt={attempt} />
        </div>
        <div className="stack">
          {dossier.is_locked && result ? (
            <DecisionCard dossier={dossier} />
          ) : (
            dossier.reviews.length > 0 && (
              <Card title="Earlier decisions">
                <Reviews reviews={dossier.reviews} />
              </Card>
            )
          )}
          {attempt && <FlagsCard flags={attempt.risk_flags} />}
          <Card title="Timeline">
            {attempts.length > 0 && (
              <AttemptTimeline
                attempts={attempts}
                name={({ id }, text) => (
                  <Link to={`?attempt=${id}`} replace>
                    {text}
                  </Link>
                )}
              />
            )}
            <Facts of={schedule} />
          </Card>
          <BaselineCard challengeId={dossier.challenge_id} baseline={dossier.model_baseline} />
          {attempt && (
            <AttemptFacts
              attempt={attempt}
              more={{
                "Regraded for": attempt.regrade_reason,
                Yardstick: attempt.yardstick && <Digest value={attempt.yardstick} />,
              }}
            />
          )}
        </div>
      </div>
    </Page>
  );
}

const isUnsettled = (dossier: Dossier): boolean =>
  dossier.is_grading || dossier.result?.ai_feedback?.status === "PENDING";

export function DossierPage() {
  const query = useGet(
    "/api/employer/code-assessments/{id}",
    { id: useRouteId() },
    { poll: (dossier) => (isUnsettled(dossier) ? 2000 : !dossier.is_locked && 15_000) },
  );
  return (
    <LoadedPage title="Dossier" back={back} query={query}>
      {(dossier) => <DossierView key={dossier.id} dossier={dossier} />}
    </LoadedPage>
  );
}
