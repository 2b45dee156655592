import type { Schemas } from "../../api/client";
import { compilerMarks, type Mark } from "../../code/marks";
import { Output } from "../../code/Output";
import { duration, memory, sentence, words } from "../../lib/format";
import { Stamp } from "../../ui/Stamp";
import { TestList } from "../../ui/TestList";
import type { Task } from "./TaskView";

type Run = Schemas["RunEvidence"] & { is_custom?: boolean };

export function flagMarks(flags: Schemas["RiskFlag"][], tone: Mark["tone"] = "warn"): Mark[] {
  return flags.flatMap(({ type, line, message }) =>
    line ? { from: line, tone, note: `${words(type)}: ${message}` } : [],
  );
}

export function runMarks(run: Run | null | undefined): Mark[] {
  return run ? [...compilerMarks(run.compile_output), ...flagMarks(run.violations, "bad")] : [];
}

function CaseDetails({ result, task }: { result: Schemas["VisibleResult"]; task: Task }) {
  const example = task.visible_cases.find((one) => one.name === result.name);
  return (
    <>
      {result.message && <p className="plain-text small">{sentence(result.message)}</p>}
      <Output always title="Input" text={example?.input} />
      <div className="columns examples">
        <Output always title="Expected output" text={example?.expected_output} />
        <Output always={Boolean(example)} title="Standard output" text={result.stdout} />
      </div>
      <Output title="Standard error" text={result.stderr} />
    </>
  );
}

/** The evidence of a run on visible tests or custom input. */
export function RunView({ run, task }: { run: Run; task: Task }) {
  const byCase = !run.is_custom && run.results.length > 0;
  const ran = !["COMPILE_ERROR", "POLICY_BLOCKED", "RUNNER_UNAVAILABLE"].includes(run.verdict);
  const tests = run.results.map((result) => ({
    ...result,
    aside: task.kind === "cases" && duration(result.time_ms),
    details: (task.kind === "cases" || result.message) && <CaseDetails result={result} task={task} />,
  }));
  return (
    <>
      <div className="row spread">
        <div className="row">
          {/* Nothing is expected of custom input, so a clean run is not called accepted. */}
          <Stamp>{run.is_custom && run.verdict === "ACCEPTED" ? "finished" : run.verdict}</Stamp>
          {byCase && ran && (
            <strong>
              {run.visible_passed} of {run.visible_total} visible tests passed
            </strong>
          )}
        </div>
        {ran && (
          <span className="muted small">
            {duration(run.time_ms)} · {memory(run.memory_kb)}
          </span>
        )}
      </div>
      {run.message && !(byCase && ran) && <p className="plain-text">{sentence(run.message)}</p>}
      {run.violations.length > 0 && (
        <ul>
          {run.violations.map(({ line, message }, index) => (
            <li key={index}>
              {line && `Line ${line}: `}
              {message}
            </li>
          ))}
        </ul>
      )}
      <Output title="Compiler output" text={run.compile_output} />
      {byCase && ran && <TestList tests={tests} />}
      {ran && !(byCase && task.kind === "cases") && (
        <>
          <Output always={run.is_custom} title="Standard output" text={run.stdout} />
          <Output title="Standard error" text={run.stderr} />
        </>
      )}
    </>
  );
}
