import { lazy, Suspense } from "react";
import { Link } from "react-router";
import { api, type Schemas } from "../../api/client";
import { useGet } from "../../api/queries";
import { count, duration, number, words } from "../../lib/format";
import { TextField } from "../../ui/Fields";
import { Facts, Stats } from "../../ui/Figures";
import { Form } from "../../ui/Form";
import { Card, Page } from "../../ui/Page";
import { Loaded, Loading } from "../../ui/States";
import { RunnerHealth } from "./RunnersPage";
import { verdictRows, verdictSeries } from "./verdictDays";

const Chart = lazy(() => import("../../ui/Chart"));

const rate = (value: number): string => `${number(value)}%`;
const worded = (counts: Record<string, number>) =>
  Object.fromEntries(Object.entries(counts).map(([name, amount]) => [words(name), number(amount)]));

function FeedbackSettings() {
  const path = "/api/admin/code-assessments/settings";
  return (
    <Card title="AI feedback">
      <Loaded query={useGet(path)}>
        {({ feedback_model }) => (
          <Form
            submit="Save"
            done="Saved"
            action={(values) => api.put(path, { body: { feedback_model: values.optional("model") ?? null } })}
          >
            <TextField
              mono
              label="Model"
              name="model"
              maxLength={200}
              placeholder="Off"
              defaultValue={feedback_model ?? ""}
              hint="PROVIDER/NAME. Candidates' code is sent to it. What it says is advisory, and changes nothing."
            />
          </Form>
        )}
      </Loaded>
    </Card>
  );
}

function Summary({ summary }: { summary: Schemas["AssessmentSummary"] }) {
  const health = summary.runner_health;
  const rates = {
    Accepted: rate(summary.accepted_rate),
    "Wrong answer": rate(summary.wrong_answer_rate),
    "Runtime error": rate(summary.runtime_error_rate),
    "Compile error": rate(summary.compile_error_rate),
    Timeout: rate(summary.timeout_rate),
    "Policy blocked": rate(summary.policy_blocked_rate),
    Unavailable: rate(summary.runner_unavailable_rate),
  };
  const averages = {
    Score: number(summary.average_score),
    "CPU time": duration(summary.average_time_ms),
    "CPU time, 95th percentile": duration(summary.p95_time_ms),
    "Integrity risk": number(summary.average_integrity_risk),
    Similarity: number(summary.average_similarity_score),
  };
  return (
    <>
      <RunnerHealth ready={!health.is_fail_closed} reason={health.fail_closed_reason} />
      <Stats
        of={{
          "Queue depth": summary.queue_depth,
          "Sandbox failures": `${summary.sandbox_failures} (${rate(summary.sandbox_failure_rate)})`,
          "Risk backlog": summary.risky_submissions,
          Assessments: number(summary.total_assignments),
        }}
      />
      <div className="with-aside level">
        <Card title="Assessment verdicts by day">
          <Suspense fallback={<Loading />}>
            <Chart
              shares
              label="Shares of verdicts by day"
              series={verdictSeries}
              rows={verdictRows(summary.verdicts_by_day, Date.parse(health.checked_at))}
            />
          </Suspense>
        </Card>
        <Card title="Rates">
          <p className="muted small">Of {count(summary.attempts, "attempt")} in the last 30 days.</p>
          <Facts of={rates} />
        </Card>
      </div>
      <div className="columns thirds">
        <Card
          title="Risk backlog"
          actions={
            <Link className="small" to="/admin/assessments?is_risky=true">
              See them
            </Link>
          }
        >
          {summary.risky_submissions ? (
            <Facts of={worded(summary.risk_backlog)} />
          ) : (
            <p className="muted">No flagged result awaits review.</p>
          )}
        </Card>
        <Card title="Assessments">
          <Facts of={worded(summary.status_distribution)} />
        </Card>
        <Card title="Averages">
          <Facts of={averages} />
        </Card>
      </div>
      <div className="columns">
        <Card title="Decisions">
          <Facts of={worded({ PASS: 0, HOLD: 0, REJECT: 0, ...summary.decisions })} />
        </Card>
        <FeedbackSettings />
      </div>
    </>
  );
}

export function OverviewPage() {
  const summary = useGet("/api/admin/code-assessments/summary", {}, { poll: () => 10_000 });
  return (
    <Page title="Overview">
      <Loaded query={summary}>{(data) => <Summary summary={data} />}</Loaded>
    </Page>
  );
}
