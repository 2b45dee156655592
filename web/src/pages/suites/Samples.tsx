import { Link } from "react-router";
import type { Query, Schemas } from "../../api/client";
import { useList } from "../../api/queries";
import { useFilters } from "../../lib/address";
import { number } from "../../lib/format";
import { languageTitle } from "../../lib/languages";
import { SelectFilter } from "../../ui/Filters";
import { Empty, Loaded } from "../../ui/States";
import { type VirtualColumn, VirtualTable } from "../../ui/VirtualTable";
import { OutcomeStamp, statusOptions } from "../evaluation/SubmissionsPage";
import type { SuiteRun } from "./SuiteRunsPage";
import { whileRunning } from "./whileRunning";

const PAGE = 500;

const columns: VirtualColumn<Schemas["SubmissionSummary"]>[] = [
  {
    title: "Task",
    width: [10, 3],
    cell: (row) => (
      <>
        <Link className="title-link" to={`/submissions/${row.id}`}>
          {row.challenge_title}
        </Link>{" "}
        <span className="muted small caption">
          {languageTitle(row.language)} #{row.sample_index + 1}
        </span>
      </>
    ),
  },
  { title: "Verdict", width: [11, 1.5], cell: (row) => <OutcomeStamp of={row} /> },
  { title: "Model", width: [9, 2], cell: (row) => <code>{row.model}</code> },
  { title: "Score", width: [4.5, 0.5], cell: (row) => number(row.score) },
];

export function Samples({ run }: { run: SuiteRun }) {
  const query = { ...useFilters<Query<"/api/submissions">>("model", "status"), suite_run_id: run.id, limit: PAGE };
  // A refresh reads every page again, so only a short list is kept fresh.
  const list = useList(
    "/api/submissions",
    { query },
    { poll: (rows) => rows.length <= 2 * PAGE && whileRunning(run).poll() },
  );
  const more = () => void (list.hasNextPage && !list.isFetchingNextPage && list.fetchNextPage());
  return (
    <>
      <div className="filters">
        <SelectFilter name="model" label="Model" options={run.models} />
        <SelectFilter name="status" label="Status" options={statusOptions} />
      </div>
      <Loaded query={list}>
        {(rows) =>
          rows.length ? (
            <VirtualTable label="Samples" columns={columns} rows={rows} onNearEnd={more} />
          ) : (
            <Empty title="No sample matches" />
          )
        }
      </Loaded>
    </>
  );
}
