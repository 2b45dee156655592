import type { ReactNode } from "react";
import { count } from "../../lib/format";
import { Disclosure } from "../../ui/Page";
import { Stamp } from "../../ui/Stamp";
import { Notice } from "../../ui/States";
import { type Column, Table, TwoLines } from "../../ui/Table";

interface Answer {
  path: string;
  expected: string;
  verdict: string;
  ok: boolean;
  message?: string | null;
}

interface Report {
  ok: boolean;
  problems: string[];
  warnings?: string[];
  solutions: Answer[];
}

const columns: Column<Answer>[] = [
  {
    title: "Answer",
    cell: (one) => (
      <TwoLines below={!one.ok && one.message}>
        <code>{one.path}</code>
      </TwoLines>
    ),
  },

  { title: "Must", cell: (one) => one.expected },
  { title: "Verdict", cell: (one) => <Stamp tone={one.ok ? "good" : "bad"}>{one.verdict}</Stamp> },
];

/** Whether a challenge's tests are sound. Its children say what follows when they are. */
export function Validation({ report, children }: { report: Report; children?: ReactNode }) {
  return (
    <div className="stack" role="status">
      {report.ok ? (
        <Notice tone="good">
          <strong>The tests are sound.</strong> {children}
        </Notice>
      ) : (
        <Notice tone="bad">
          <strong>The tests are not sound yet.</strong>
          <ul>
            {report.problems.map((problem) => (
              <li key={problem}>{problem}</li>
            ))}
          </ul>
        </Notice>
      )}
      {report.warnings?.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {report.solutions.length > 0 && (
        <Disclosure summary={`${count(report.solutions.length, "answer")} tried`} open={!report.ok}>
          <Table label="Example answers" columns={columns} rows={report.solutions} />
        </Disclosure>
      )}
    </div>
  );
}
