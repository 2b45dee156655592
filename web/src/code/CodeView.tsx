import { Fragment, useEffect, useMemo, useRef } from "react";
import { CopyButton } from "../ui/Copy";
import { highlightLines } from "./highlight";
import type { Mark } from "./marks";

export interface CodeProps {
  title: string;
  code: string;
  language: string;
  marks?: Mark[];
  /** A line to scroll to. */
  reveal?: number;
}

const MOST_LINES = 5000;

export function CodeView({ title, code, language, marks = [], reveal }: CodeProps) {
  const lines = useMemo(() => highlightLines(code, language), [code, language]);
  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const line = scroller.current?.querySelector<HTMLElement>(`[data-line="${reveal}"]`);
    if (line) scroller.current?.scrollTo({ top: line.offsetTop - 80 });
  }, [reveal]);

  return (
    <div className="panel">
      <div className="panel-head">
        {title}
        <CopyButton text={code} what={title} />
      </div>
      <div className="code" ref={scroller} tabIndex={0} role="group" aria-label={title}>
        <div>
          {lines.slice(0, MOST_LINES).map((tokens, index) => {
            const line = index + 1;
            const here = marks.filter((mark) => mark.from <= line && line <= (mark.to ?? mark.from));
            return (
              <Fragment key={line}>
                <div className="code-line" data-line={line} data-tone={here[0]?.tone}>
                  {tokens.map((token, at) => (
                    <span key={at} className={token.className}>
                      {token.text}
                    </span>
                  ))}
                </div>
                {here
                  .filter((mark) => mark.note && mark.from === line)
                  .map((mark, at) => (
                    <p key={at} className="code-note" data-tone={mark.tone}>
                      {mark.note}
                    </p>
                  ))}
              </Fragment>
            );
          })}
          {lines.length > MOST_LINES && <p className="code-note">Copy the code to read the rest.</p>}
        </div>
      </div>
    </div>
  );
}

export function SideBySide({ left, right }: { left: CodeProps; right: CodeProps }) {
  return (
    <div className="columns side-by-side">
      <CodeView {...left} />
      <CodeView {...right} />
    </div>
  );
}
