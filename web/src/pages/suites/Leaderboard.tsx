import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { useGet, useList } from "../../api/queries";
import { useParam } from "../../lib/address";
import { count, dollars, duration, NONE, number, percent } from "../../lib/format";
import { Select } from "../../ui/Fields";
import { Interval } from "../../ui/Figures";
import { Section } from "../../ui/Page";
import { Stamp } from "../../ui/Stamp";
import { Empty, Loaded, Notice } from "../../ui/States";
import { type Column, Table, TwoLines } from "../../ui/Table";
import type { SuiteRun } from "./SuiteRunsPage";
import { whileRunning } from "./whileRunning";

type Score = Schemas["ModelScore"];

const points = (share = 0): string => `${share < 0 ? "−" : "+"}${number(Math.abs(share) * 100)}`;

function Estimate({ score, k }: { score: Score; k: string }) {
  const value = score.pass_at_k[k];
  const [low = 0, high = 1] = score.intervals[k] ?? [];
  if (value === undefined) return NONE;
  return (
    <TwoLines below={`${percent(low)} to ${percent(high)}`}>
      <Interval value={value} low={low} high={high} />
    </TwoLines>
  );
}

function scoreColumns(scores: Score[], k: string): (Column<Score> | false)[] {
  return [
    {
      title: "Model",
      cell: (score) => (
        <strong>
          {scores.indexOf(score) + 1}. {score.model}
        </strong>
      ),
    },
    {
      title: `pass@${k}`,
      kind: "numeric",
      cell: (score) => <strong className="figure">{percent(score.pass_at_k[k])}</strong>,
    },
    { title: "95% interval", kind: "broad", cell: (score) => <Estimate score={score} k={k} /> },
    scores.some((score) => score.repaired) && {
      title: "Repaired",
      kind: "numeric",
      cell: (score) => percent(score.repaired?.pass_at_k[k]),
    },
    { title: "Passed", kind: "numeric", cell: (score) => `${number(score.passed)} of ${number(score.samples)}` },
    { title: "Tokens", kind: "numeric", cell: (score) => number(score.input_tokens + score.output_tokens) },
    { title: "Latency", kind: "numeric", cell: (score) => duration(score.mean_latency_ms) },
    scores.some((score) => score.cost_usd) && {
      title: "Cost",
      kind: "numeric",
      cell: (score) => dollars(score.cost_usd),
    },
  ];
}

const comparisonColumns: Column<Schemas["Comparison"]>[] = [
  {
    title: "Model",
    cell: (one) => (
      <TwoLines
        below={
          one.differing_yardsticks > 0 && `Tests or toolchain differed on ${count(one.differing_yardsticks, "task")}`
        }
      >
        <strong>{one.model}</strong>
      </TwoLines>
    ),
  },
  { title: "Points", kind: "numeric", cell: (one) => <strong>{points(one.difference)}</strong> },
  { title: "95% interval", cell: ({ interval: [low, high] }) => `${points(low)} to ${points(high)}` },
  {
    title: "Tasks",
    cell: (one) => (
      <Link to="?tab=tasks&show=differing">
        {one.gained.length} gained, {one.lost.length} lost, of {one.tasks}
      </Link>
    ),
  },
  {
    title: "Finding",
    cell: (one) => (
      <TwoLines below={one.p_value < 0.001 ? "p < 0.001" : `p = ${one.p_value.toFixed(3)}`}>
        {one.significant ? (
          <Stamp tone={one.difference > 0 ? "good" : "bad"}>{one.difference > 0 ? "better" : "worse"}</Stamp>
        ) : (
          <Stamp>could be chance</Stamp>
        )}
      </TwoLines>
    ),
  },
];

function Comparison({ run, k }: { run: SuiteRun; k: string }) {
  const [baseline, setBaseline] = useParam("baseline", run.models[0]);
  const [other, setOther] = useParam("other");
  const others = (useList("/api/suite-runs", { query: { limit: 100 } }).data ?? []).filter(({ id }) => id !== run.id);
  const comparable = run.models.length > 1 || other !== "";
  const query = useGet(
    "/api/suite-runs/{id}/comparison",
    { id: run.id, query: { baseline, other_run: other || undefined, k: Number(k) } },
    { enabled: comparable },
  );
  const empty = <Empty title="Nothing to compare">Choose another run that has some of the same tasks.</Empty>;
  return (
    <Section title="Is the difference real?">
      <div className="filters">
        <Select
          label="Baseline"
          options={run.models}
          value={baseline}
          onChange={({ target }) => setBaseline(target.value)}
        />
        <Select
          label="Add another run"
          options={[{ value: "", label: "None" }, ...others.map(({ id, name }) => ({ value: id, label: name }))]}
          value={other}
          onChange={({ target }) => setOther(target.value)}
        />
      </div>
      {comparable ? (
        <Loaded query={query}>
          {({ comparisons }) => (
            <Table label="Differences from the baseline" columns={comparisonColumns} rows={comparisons} empty={empty} />
          )}
        </Loaded>
      ) : (
        empty
      )}
    </Section>
  );
}

function Scores({ run, scores }: { run: SuiteRun; scores: Score[] }) {
  const ks = [...new Set(scores.flatMap((score) => Object.keys(score.pass_at_k)))];
  const [k, setK] = useParam("k", "1");
  const ranked = scores.toSorted((a, b) => (b.pass_at_k[k] ?? -1) - (a.pass_at_k[k] ?? -1));
  const notes = Map.groupBy(
    scores.flatMap(({ model, notes: own }) => own.map((note) => ({ model, note }))),
    ({ note }) => note,
  );
  return (
    <>
      {ks.length > 1 && (
        <div className="filters">
          <Select
            label="Measure"
            options={ks.map((value) => ({ value, label: `pass@${value}` }))}
            value={k}
            onChange={({ target }) => setK(target.value)}
          />
        </div>
      )}
      <Table
        label="Leaderboard"
        columns={scoreColumns(ranked, k)}
        rows={ranked}
        empty={<Empty title="No sample has been graded yet" />}
      />
      {notes.size > 0 && (
        <Notice tone="neutral">
          {[...notes].map(([note, of]) => (
            <p key={note} className="small">
              <strong>{of.map(({ model }) => model).join(", ")}:</strong> {note}
            </p>
          ))}
        </Notice>
      )}
      {run.is_final && scores.length > 0 && <Comparison run={run} k={k} />}
    </>
  );
}

export function Leaderboard({ run }: { run: SuiteRun }) {
  return (
    <Loaded query={useGet("/api/suite-runs/{id}/leaderboard", { id: run.id }, whileRunning(run))}>
      {({ models }) => <Scores run={run} scores={models} />}
    </Loaded>
  );
}
