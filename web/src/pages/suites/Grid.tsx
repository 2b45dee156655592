import { Check, X } from "lucide-react";
import { useMemo } from "react";
import { Link } from "react-router";
import type { Reply } from "../../api/client";
import { useGet } from "../../api/queries";
import { useParam } from "../../lib/address";
import { languageTitle } from "../../lib/languages";
import { SearchFilter, SelectFilter } from "../../ui/Filters";
import { Empty, Loaded } from "../../ui/States";
import { type VirtualColumn, VirtualTable } from "../../ui/VirtualTable";
import type { SuiteRun } from "./SuiteRunsPage";
import { whileRunning } from "./whileRunning";

export type GridData = Reply<"get", "/api/suite-runs/{id}/grid">;
export type GridTask = GridData["tasks"][number];

export const useGrid = (run: SuiteRun) => useGet("/api/suite-runs/{id}/grid", { id: run.id }, whileRunning(run));
export const taskKey = (task: GridTask): string => `${task.challenge_id}.${task.language}`;
export const modelsDiffer = (task: GridTask): boolean =>
  new Set(task.cells.filter((cell) => cell.graded).map((cell) => cell.passed / cell.graded)).size > 1;

const views: Record<string, (task: GridTask) => boolean> = {
  differing: modelsDiffer,
  unsolved: (task) => task.cells.every((cell) => cell.passed === 0),
};

function Cell({ graded, passed, submission_id }: GridTask["cells"][number]) {
  const tone = graded === 0 ? "neutral" : passed === graded ? "good" : passed === 0 ? "bad" : "warn";
  const single = passed ? (
    <>
      <Check />
      Passed
    </>
  ) : (
    <>
      <X />
      Failed
    </>
  );
  return (
    <Link className="grid-cell" data-tone={tone} to={`/submissions/${submission_id}`}>
      {graded === 0 ? "No result" : graded === 1 ? single : `${passed} of ${graded}`}
    </Link>
  );
}

function Tasks({ models, tasks }: GridData) {
  const [search] = useParam("q");
  const [show] = useParam("show");
  const columns = useMemo(
    (): VirtualColumn<GridTask>[] => [
      {
        title: "Task",
        width: [9, 2],
        cell: (task) => (
          <>
            <Link className="title-link" to={`?tab=side-by-side&task=${taskKey(task)}`}>
              {task.title}
            </Link>{" "}
            <span className="muted small caption">{languageTitle(task.language)}</span>
          </>
        ),
      },
      ...models.map((model, index): VirtualColumn<GridTask> => ({
        title: model,
        width: [6, 1],
        cell: ({ cells: { [index]: cell } }) => cell && <Cell {...cell} />,
      })),
    ],
    [models],
  );
  const rows = tasks.filter(
    (task) =>
      task.title.toLowerCase().includes(search.toLowerCase()) && (!Object.hasOwn(views, show) || views[show]?.(task)),
  );
  return (
    <>
      <div className="filters">
        <SearchFilter name="q" label="Search tasks" />
        <SelectFilter
          name="show"
          label="Result"
          options={[
            { value: "differing", label: "Models differ" },
            { value: "unsolved", label: "None passed" },
          ]}
        />
      </div>
      {rows.length ? (
        <VirtualTable label="Tasks by model" columns={columns} rows={rows} />
      ) : (
        <Empty title="No task matches" />
      )}
    </>
  );
}

export function Grid({ run }: { run: SuiteRun }) {
  return <Loaded query={useGrid(run)}>{(grid) => <Tasks {...grid} />}</Loaded>;
}
