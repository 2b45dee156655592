import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import { Disclosure } from "./Page";
import { Stamp, toneOf } from "./Stamp";

export interface TestRow {
  name: string;
  verdict: string;
  aside?: ReactNode;
  /** What there is to see of the test, if anything. */
  details?: ReactNode;
}

export const testTitle = (name: string): string => (/^\d+$/.test(name) ? `Case ${name}` : name);

/** Tests and their verdicts, with the first failure open. */
export function TestList({ tests }: { tests: TestRow[] }) {
  const firstFailure = tests.find((test) => test.verdict !== "ACCEPTED" && test.details);
  return (
    <ul className="ruled">
      {tests.map((test, index) => {
        const passed = test.verdict === "ACCEPTED";
        const heading = (
          <>
            {passed ? <Check className="toned" aria-label="Passed" /> : <X className="toned" aria-label="Failed" />}
            <span className="grow mono">{testTitle(test.name)}</span>
            <span className="muted small nowrap">{test.aside}</span>
            {!passed && (
              <span className="on-wide">
                <Stamp>{test.verdict}</Stamp>
              </span>
            )}
          </>
        );
        return (
          <li key={index} data-tone={toneOf(test.verdict)}>
            {test.details ? (
              <Disclosure summary={heading} open={test === firstFailure}>
                {test.details}
              </Disclosure>
            ) : (
              <div className="test-row">{heading}</div>
            )}
          </li>
        );
      })}
    </ul>
  );
}
