import { memo } from "react";
import type { Schemas } from "../../api/client";
import { CodeView } from "../../code/CodeView";
import { Output } from "../../code/Output";
import { duration, memory } from "../../lib/format";
import { Facts } from "../../ui/Figures";
import { Markdown } from "../../ui/Markdown";
import { Section } from "../../ui/Page";
import { testTitle } from "../../ui/TestList";

export type Task = Schemas["AssessmentTask"];

export function Example({ name, input, output }: { name: string; input: string; output: string }) {
  return (
    <div className="stack tight">
      <h3 className="eyebrow">{testTitle(name)}</h3>
      <div className="columns examples">
        <Output always title="Input" text={input} />
        <Output always title="Expected output" text={output} />
      </div>
    </div>
  );
}

/** What a candidate may see of a challenge. */
export const TaskView = memo(function TaskView({ task, language }: { task: Task; language?: string }) {
  const chosen = task.languages.find((one) => one.language === language) ?? task.languages[0];
  return (
    <>
      <Markdown title={task.title}>{task.statement}</Markdown>
      {task.visible_cases.length > 0 && (
        <Section title="Examples">
          {task.visible_cases.map(({ name, input, expected_output }) => (
            <Example key={name} name={name} input={input} output={expected_output} />
          ))}
        </Section>
      )}
      {chosen && chosen.visible_tests.length > 0 && (
        <Section title="Visible tests">
          {chosen.visible_tests.map(({ name, content }) => (
            <CodeView key={name} title={name} code={content} language={chosen.language} />
          ))}
        </Section>
      )}
      <Section title="Limits">
        <Facts
          of={{ "CPU time": duration(task.time_limit_ms), Memory: memory(task.memory_limit_kb), Network: "None" }}
        />
      </Section>
    </>
  );
});
