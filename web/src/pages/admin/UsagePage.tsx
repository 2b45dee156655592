import { lazy, Suspense } from "react";
import type { Schemas } from "../../api/client";
import { useGet } from "../../api/queries";
import { number, percent } from "../../lib/format";
import { languageTitle } from "../../lib/languages";
import { Bar, Stats } from "../../ui/Figures";
import { Card, Page } from "../../ui/Page";
import { Loaded, Loading } from "../../ui/States";
import { verdictRows, verdictSeries } from "./verdictDays";

const Chart = lazy(() => import("../../ui/Chart"));

function PassRates({
  title,
  counts,
  named = String,
}: {
  title: string;
  counts: Schemas["PassCounts"];
  named?: (name: string) => string;
}) {
  return (
    <Card title={title}>
      {counts.length === 0 && <p className="muted">Nothing has been graded yet.</p>}
      {counts.map(({ name, count, passed }) => (
        <div key={name} className="stack tight">
          <div className="row spread small">
            <strong>{named(name) || "Own code"}</strong>
            <span className="muted">
              {percent(passed / count)} of {number(count)}
            </span>
          </div>
          <Bar total={count} parts={{ good: passed }} />
        </div>
      ))}
    </Card>
  );
}

export function UsagePage() {
  const query = useGet("/api/admin/stats");
  return (
    <Page title="Usage" lead="Model evaluation across every organisation.">
      <Loaded query={query}>
        {(stats) => (
          <>
            <Stats
              of={{
                Users: number(stats.users),
                Organisations: number(stats.organisations),
                Challenges: number(stats.challenges),
                "Suite runs": number(stats.suite_runs),
                Submissions: number(stats.submissions),
                "Queue depth": number(stats.queue_depth),
              }}
            />
            <Card title="Submissions by day">
              <Suspense fallback={<Loading />}>
                <Chart
                  label="Submissions by day and verdict"
                  series={verdictSeries}
                  rows={verdictRows(
                    stats.days.map(({ day_at, verdict, count }) => ({ day: day_at, verdicts: { [verdict]: count } })),
                    query.dataUpdatedAt,
                  )}
                />
              </Suspense>
            </Card>
            <div className="columns">
              <PassRates title="Pass rate by model" counts={stats.models} />
              <PassRates title="Pass rate by language" counts={stats.languages} named={languageTitle} />
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}
