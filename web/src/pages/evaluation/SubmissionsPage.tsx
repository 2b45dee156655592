import { FlaskConical } from "lucide-react";
import { Link } from "react-router";
import type { Query, Schemas } from "../../api/client";
import { useList } from "../../api/queries";
import { useUser } from "../../api/session";
import { useFilters, useParam } from "../../lib/address";
import { number } from "../../lib/format";
import { languageOptions, languageTitle } from "../../lib/languages";
import { Time } from "../../ui/Figures";
import { SearchFilter, SelectFilter, wordOptions } from "../../ui/Filters";
import { Page } from "../../ui/Page";
import { Stamp } from "../../ui/Stamp";
import { Empty } from "../../ui/States";
import { type Column, PagedTable, TwoLines } from "../../ui/Table";
import { useOrganisations } from "../admin/organisations";

type Row = Schemas["SubmissionSummary"];
type Filters = Query<"/api/submissions">;

export const statusOptions = wordOptions(["queued", "generating", "testing", "passed", "failed", "error", "cancelled"]);

export const authorOf = ({ model }: Schemas["Outcome"]): string => model ?? "Own code";
export const OutcomeStamp = ({ of }: { of: Schemas["Outcome"] }) => (
  <Stamp>{(of.is_final && of.verdict) || of.status}</Stamp>
);

export function SubmissionTable({ query }: { query: Filters }) {
  const list = useList("/api/submissions", { query }, { poll: (rows) => rows.some((row) => !row.is_final) && 2000 });
  const named = (row: Row) => (query.challenge_id ? authorOf(row) : row.challenge_title);
  const columns: (Column<Row> | false)[] = [
    {
      title: "Submission",
      cell: (row) => (
        <TwoLines below={`${languageTitle(row.language)} · ${row.user_name}`}>
          <Link to={`/submissions/${row.id}`}>{named(row)}</Link>
        </TwoLines>
      ),
    },
    !query.challenge_id && { title: "Author", cell: (row) => authorOf(row) },
    { title: "When", cell: (row) => <Time at={row.created_at} /> },
    { title: "Verdict", cell: (row) => <OutcomeStamp of={row} /> },
    { title: "Score", kind: "numeric", cell: (row) => <strong>{number(row.score)}</strong> },
  ];
  return (
    <PagedTable
      label="Submissions"
      list={list}
      columns={columns}
      empty={
        <Empty icon={FlaskConical} title="No submissions here">
          Run a model on a challenge, or test your own code.
        </Empty>
      }
    />
  );
}

export function SubmissionsPage() {
  const filters = useFilters<Filters>("status", "model", "language", "organisation_id");
  const [samples] = useParam("samples");
  const isAdmin = useUser().role === "admin";
  const organisations = useOrganisations(isAdmin);
  return (
    <Page
      title="Submissions"
      lead={
        isAdmin
          ? "Every organisation's answers, by models and by people."
          : "Your organisation's answers, by models and by people."
      }
    >
      <div className="filters">
        <SearchFilter name="model" label="Model, such as demo/strong" />
        <SelectFilter name="status" label="Status" options={statusOptions} />
        <SelectFilter name="language" label="Language" options={languageOptions()} />
        <SelectFilter name="samples" label="Source" options={[{ value: "no", label: "Not of suite runs" }]} />
        {isAdmin && <SelectFilter name="organisation_id" label="Organisation" options={organisations} />}
      </div>
      <SubmissionTable query={{ ...filters, standalone: samples === "no" || undefined }} />
    </Page>
  );
}
