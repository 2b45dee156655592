import { Check, Circle, LoaderCircle } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { CodeView } from "../../code/CodeView";
import { compilerMarks } from "../../code/marks";
import { Output } from "../../code/Output";
import { useParam } from "../../lib/address";
import { dateTime, dollars, duration, memory, number, sentence, words } from "../../lib/format";
import { entryName } from "../../lib/languages";
import { Digest, Facts, PassSplit, ScoreRing, Stats } from "../../ui/Figures";
import { Card } from "../../ui/Page";
import { Stamp, toneOf } from "../../ui/Stamp";
import { Empty, Notice } from "../../ui/States";
import { Tabs } from "../../ui/Tabs";
import { TestList } from "../../ui/TestList";

type Submission = Schemas["SharedSubmission"];
type Attempt = Schemas["Attempt"];
type Result = Schemas["Result"];

function Progress({ submission: { status, model, attempts, max_attempts } }: { submission: Submission }) {
  const steps = model ? ["queued", "generating", "testing"] : ["queued", "testing"];
  const at = steps.indexOf(status);
  const judged = attempts.filter((attempt) => attempt.result).length;
  return (
    <Card>
      <ol className="steps" aria-live="polite" aria-busy="true">
        {steps.map((step, index) => (
          <li
            key={step}
            data-tone={index < at ? "good" : index === at ? "info" : "neutral"}
            aria-current={index === at ? "step" : undefined}
          >
            {index < at ? <Check /> : index === at ? <LoaderCircle className="spinning" /> : <Circle />}
            {words(step)}
          </li>
        ))}
      </ol>
      {judged > 0 && (
        <p className="muted">
          Repairing: attempt {judged + 1} of {max_attempts}.
        </p>
      )}
    </Card>
  );
}

function TestDetails({ message, input, expected, actual }: Result["tests"][number]) {
  return (
    <>
      <Output title="Why it failed" text={message} />
      <Output always title="Input" text={input} />
      {expected !== undefined && (
        <div className="columns examples">
          <Output always title="Expected" text={expected} />
          <Output always title="Actual" text={actual} />
        </div>
      )}
    </>
  );
}

function Score({ result, reply }: { result: Result; reply: Attempt["reply"] }) {
  const { passed, total, hidden_passed, hidden_total } = result;
  return (
    <>
      <Card>
        <div className="outcome">
          <ScoreRing score={result.score} />
          <div className="stack">
            <div className="row">
              <Stamp>{result.verdict}</Stamp>
              {result.score !== null && (
                <strong>
                  {passed} of {total} tests passed
                </strong>
              )}
            </div>
            {result.score === null && <p className="plain-text">{sentence(result.message)}</p>}
            {result.score !== null && total > hidden_total && (
              <PassSplit label="Visible tests" passed={passed - hidden_passed} total={total - hidden_total} />
            )}
            {result.score !== null && hidden_total > 0 && (
              <PassSplit label="Hidden tests" passed={hidden_passed} total={hidden_total} />
            )}
          </div>
        </div>
        {result.tampered && <Notice tone="warn">The code interfered with its tests.</Notice>}
      </Card>
      {result.score !== null && (
        <Stats
          of={{
            "CPU time": duration(result.time_ms),
            "Wall time": duration(result.wall_ms),
            Memory: memory(result.memory_kb),
            "Model time": reply && duration(reply.latency_ms),
          }}
        />
      )}
    </>
  );
}

function Evidence({
  attempt: { code, other_files, result, reply, feedback, has_logs },
  language,
}: {
  attempt: Attempt;
  language: string;
}) {
  const tests = result?.tests.map((test) => ({
    ...test,
    aside: test.hidden && "hidden",
    details: (test.message || test.expected !== undefined) && <TestDetails {...test} />,
  }));
  const silent = !result?.stdout && !result?.stderr && !result?.compile_output;
  const tabs = {
    Tests: tests?.length && (
      <Card>
        <TestList tests={tests} />
      </Card>
    ),
    Code: code && (
      <>
        <CodeView
          title={entryName(language)}
          code={code}
          language={language}
          marks={compilerMarks(result?.compile_output ?? "")}
        />
        {Object.entries(other_files ?? {}).map(([name, text]) => (
          <CodeView key={name} title={name} code={text} language={language} />
        ))}
      </>
    ),
    "Runner output": result && (
      <>
        {silent && <Empty title={has_logs ? "Nothing was printed" : "The output is past its retention"} />}
        <Output title="Compiler output" text={result.compile_output} />
        <Output title="Standard output" text={result.stdout} />
        <Output title="Standard error" text={result.stderr} />
      </>
    ),
    "Model reply": reply && (
      <>
        {reply.provider_message && <Notice tone="warn">{reply.provider_message}</Notice>}
        <Output always title="The reply, as it came" text={reply.reply} />
        <Output title="What the model was told next" text={feedback} />
      </>
    ),
  };
  return <Tabs label="Evidence" tabs={tabs} />;
}

function Attempts({ attempts, shown }: { attempts: Attempt[]; shown?: Attempt }) {
  return (
    <Card title="Repair attempts">
      <ol className="timeline">
        {attempts.map((one) => (
          <li key={one.number} data-tone={toneOf(one.result?.verdict ?? "")} className="row spread">
            {one === shown ? (
              <strong>Attempt {one.number}</strong>
            ) : (
              <Link replace to={`?attempt=${one.number}`}>
                Attempt {one.number}
              </Link>
            )}
            <Stamp>{one.result?.verdict ?? "testing"}</Stamp>
          </li>
        ))}
      </ol>
    </Card>
  );
}

/** A submission's evidence, for its owners and for those it is shared with. Its children head the side column. */
export function ResultView({
  submission,
  facts,
  children,
}: {
  submission: Submission;
  facts?: Record<string, ReactNode>;
  children?: ReactNode;
}) {
  const { attempts } = submission;
  const [chosen] = useParam("attempt");
  const attempt = attempts.find((one) => String(one.number) === chosen) ?? attempts.at(-1);
  const { result, reply } = attempt ?? {};
  const run = {
    ...facts,
    Submitted: dateTime(submission.created_at),
    "Challenge version": submission.challenge_version,
    Toolchain: result?.toolchain,
    Isolation: result?.isolation,
    Yardstick: result?.yardstick && <Digest value={result.yardstick} />,
  };
  return (
    <div className="with-aside">
      <div className="stack">
        {!submission.is_final && <Progress submission={submission} />}
        {submission.status === "cancelled" && <Notice tone="neutral">This submission was cancelled.</Notice>}
        {submission.status === "error" && (
          <Notice tone="warn">
            The provider or the runner failed. That says nothing about the code. {reply?.provider_message}
          </Notice>
        )}
        {result && <Score result={result} reply={reply ?? null} />}
        {attempt && <Evidence attempt={attempt} language={submission.language} />}
      </div>
      <div className="stack">
        {children}
        {attempts.length > 1 && <Attempts attempts={attempts} shown={attempt} />}
        <Card title="This run">
          <Facts of={run} />
        </Card>
        {reply && (
          <Card title="Tokens">
            <Facts
              of={{
                Input: number(reply.input_tokens),
                Cached: reply.cached_tokens || null,
                Output: number(reply.output_tokens),
                Reasoning: reply.reasoning_tokens || null,
                Reply: words(reply.finish),
                Cost: reply.cost_usd !== undefined && dollars(reply.cost_usd),
              }}
            />
          </Card>
        )}
      </div>
    </div>
  );
}
