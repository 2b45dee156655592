import { ChevronLeft, ChevronRight } from "lucide-react";
import { Link } from "react-router";
import { useGet } from "../../api/queries";
import { CodeView } from "../../code/CodeView";
import { differenceMarks } from "../../code/marks";
import { useParam } from "../../lib/address";
import { languageTitle } from "../../lib/languages";
import { IconButton } from "../../ui/Button";
import { Select } from "../../ui/Fields";
import { Loaded } from "../../ui/States";
import { OutcomeStamp } from "../evaluation/SubmissionsPage";
import { type GridData, type GridTask, modelsDiffer, taskKey, useGrid } from "./Grid";
import type { SuiteRun } from "./SuiteRunsPage";

function useSide(label: string, models: string[], task: GridTask, usual: string | undefined) {
  const [model, choose] = useParam(label.toLowerCase(), usual);
  const id = task.cells[Math.max(0, models.indexOf(model))]?.submission_id ?? "";
  const query = useGet("/api/submissions/{id}", { id }, { poll: (now) => !now.is_final && 3000 });
  // The first attempt, as the grid and the leaderboard count it.
  return { label, model, choose, query, code: query.data?.attempts[0]?.code ?? "" };
}

function Answers({ models, task }: { models: string[]; task: GridTask }) {
  const left = useSide("Left", models, task, models[0]);
  const right = useSide("Right", models, task, models[1] ?? models[0]);
  const marks = left.code && right.code ? differenceMarks(left.code, right.code) : [];
  return (
    <div className="columns side-by-side">
      {[left, right].map(({ label, model, choose, query, code }, side) => (
        <div key={label} className="stack tight">
          <Select
            bare
            label={`${label} model`}
            options={models}
            value={model}
            onChange={({ target }) => choose(target.value)}
          />
          <Loaded query={query}>
            {(submission) => (
              <>
                <div className="row spread">
                  <OutcomeStamp of={{ ...submission, verdict: submission.first_verdict }} />
                  <Link className="small" to={`/submissions/${submission.id}`}>
                    Full result
                  </Link>
                </div>
                <CodeView title={`Answer of ${model}`} code={code} language={task.language} marks={marks[side]} />
              </>
            )}
          </Loaded>
        </div>
      ))}
    </div>
  );
}

function Chooser({ models, tasks }: GridData) {
  const [key, setKey] = useParam("task");
  const task = tasks.find((one) => taskKey(one) === key) ?? tasks.find(modelsDiffer) ?? tasks[0];
  if (!task) return null;
  const index = tasks.indexOf(task);
  const step = (by: number) => setKey(taskKey(tasks.at((index + by) % tasks.length) ?? task));
  return (
    <>
      <div className="row spread">
        <h2>
          {task.title} <span className="muted small caption">{languageTitle(task.language)}</span>
        </h2>
        <div className="row">
          <IconButton icon={ChevronLeft} label="Previous task" onClick={() => step(-1)} />
          <span className="muted small">
            {index + 1} of {tasks.length}
          </span>
          <IconButton icon={ChevronRight} label="Next task" onClick={() => step(1)} />
        </div>
      </div>
      <Answers models={models} task={task} />
    </>
  );
}

export function TwoModels({ run }: { run: SuiteRun }) {
  return <Loaded query={useGrid(run)}>{(grid) => <Chooser {...grid} />}</Loaded>;
}
