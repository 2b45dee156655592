import { ClipboardList, Dumbbell } from "lucide-react";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { useList } from "../../api/queries";
import { duration, number } from "../../lib/format";
import { LinkButton } from "../../ui/Button";
import { Time } from "../../ui/Figures";
import { Page } from "../../ui/Page";
import { Stamp } from "../../ui/Stamp";
import { Empty } from "../../ui/States";
import { type Column, PagedTable, TwoLines } from "../../ui/Table";

const columns: Column<Schemas["CandidateAssessmentSummary"]>[] = [
  {
    title: "Challenge",
    cell: (row) => (
      <TwoLines below={`${row.job_title} at ${row.organisation_name}`}>
        <Link to={row.id}>{row.challenge_title}</Link>
      </TwoLines>
    ),
  },
  { title: "Status", cell: (row) => <Stamp>{row.status}</Stamp> },
  { title: "Clock", cell: (row) => (row.duration_minutes ? duration(row.duration_minutes * 60_000) : "Untimed") },
  {
    title: "When",
    cell: (row) =>
      row.submitted_at ? (
        <>
          Submitted <Time at={row.submitted_at} />
        </>
      ) : (
        <>
          {row.is_locked ? "Ended" : "Due"} <Time at={row.deadline_at} />
        </>
      ),
  },
  { title: "Score", kind: "numeric", cell: (row) => number(row.score) },
  {
    title: "",
    cell: (row) => (
      <LinkButton look={row.is_locked ? "compact" : "compact primary"} to={row.id}>
        {row.is_locked ? "View" : row.started_at ? "Continue" : "Open"}
      </LinkButton>
    ),
  },
];

export function AssessmentsPage() {
  const practice = (
    <LinkButton icon={Dumbbell} to="/candidate/practice">
      Try the practice task
    </LinkButton>
  );
  const empty = (
    <Empty icon={ClipboardList} title="Nothing is assigned yet">
      When an employer assigns you a challenge, it appears here.
    </Empty>
  );
  return (
    <Page
      title="Your assessments"
      lead="Your work is saved as you type. Nothing is scored until you submit, or time runs out."
      actions={practice}
    >
      <PagedTable
        label="Assessments"
        list={useList("/api/candidate/code-assessments")}
        columns={columns}
        empty={empty}
      />
    </Page>
  );
}
