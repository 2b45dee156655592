import { Flag, Kanban } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Query, Schemas } from "../../api/client";
import { useFilters, useParam } from "../../lib/address";
import { NONE, number } from "../../lib/format";
import { sorted, type SortKeys } from "../../lib/sorting";
import { Time } from "../../ui/Figures";
import { SelectFilter, wordOptions } from "../../ui/Filters";
import { Stamp } from "../../ui/Stamp";
import { Empty, Loaded, type Pending } from "../../ui/States";
import { type Column, Table, TwoLines } from "../../ui/Table";

type Row = Schemas["PipelineRow"];

export const STATUSES: Row["status"][] = ["ASSIGNED", "IN_PROGRESS", "SUBMITTED", "REVIEWED", "EXPIRED"];

const activity = (row: Row): string => row.submitted_at ?? row.started_at ?? row.assigned_at;

const sortKeys: SortKeys<Row> = {
  candidate: (row) => row.candidate_name,
  challenge: (row) => row.challenge_title,
  status: (row) => STATUSES.indexOf(row.status),
  score: (row) => row.score,
  flags: (row) => row.risk_flag_count,
  decision: (row) => row.decision,
  activity,
};

const columns: Column<Row>[] = [
  {
    title: "Challenge",
    sort: "challenge",
    kind: "broad",
    cell: (row) => <TwoLines below={row.job_title}>{row.challenge_title}</TwoLines>,
  },
  {
    title: "Status",
    sort: "status",
    cell: (row) => (
      <TwoLines below={row.is_extra_time_requested && "Asks for extra time"}>
        <Stamp>{row.status}</Stamp>
      </TwoLines>
    ),
  },
  { title: "Score", sort: "score", kind: "numeric", cell: (row) => <strong>{number(row.score)}</strong> },
  {
    title: "Flags",
    sort: "flags",
    kind: "numeric",
    cell: (row) =>
      row.risk_flag_count ? (
        <span className="toned" data-tone="warn">
          <Flag className="inline" /> {row.risk_flag_count}
        </span>
      ) : (
        NONE
      ),
  },
  { title: "Decision", sort: "decision", cell: (row) => (row.decision ? <Stamp>{row.decision}</Stamp> : NONE) },
  { title: "Activity", sort: "activity", cell: (row) => <Time at={activity(row)} /> },
];

export const usePipelineFilters = () =>
  useFilters<Query<"/api/employer/pipeline.csv">>("status", "job_id", "application_id", "is_risky");

export function PipelineFilters({ children }: { children?: ReactNode }) {
  return (
    <div className="filters">
      {children}
      <SelectFilter name="status" label="Status" options={wordOptions(STATUSES)} />
      <SelectFilter name="is_risky" label="Risk" options={[{ value: "true", label: "Flagged" }]} />
    </div>
  );
}

/** An employer's rows lead to their dossiers. An admin's name the organisation instead. */
export function Pipeline({ list, forAdmin, action }: { list: Pending<Row[]>; forAdmin?: boolean; action?: ReactNode }) {
  const [order] = useParam("sort");
  const [search] = useParam("q");
  const candidate: Column<Row> = {
    title: "Candidate",
    sort: "candidate",
    cell: (row) =>
      forAdmin ? (
        <TwoLines below={row.organisation_name}>
          <strong>{row.candidate_name}</strong>
        </TwoLines>
      ) : (
        <TwoLines below={row.candidate_email}>
          <Link to={`/employer/assessments/${row.id}`}>{row.candidate_name}</Link>
        </TwoLines>
      ),
  };
  const matches = (row: Row) =>
    `${row.candidate_name} ${row.candidate_email}`.toLowerCase().includes(search.toLowerCase());
  const empty = (
    <Empty icon={Kanban} title="No assessments here" action={action}>
      They appear once a challenge is assigned to a candidate.
    </Empty>
  );
  return (
    <Loaded query={list}>
      {(rows) => (
        <Table
          label="Assessments"
          columns={[candidate, ...columns]}
          rows={sorted(rows.filter(matches), sortKeys, order)}
          empty={empty}
        />
      )}
    </Loaded>
  );
}
