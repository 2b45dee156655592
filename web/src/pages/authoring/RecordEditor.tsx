import { type ReactNode, useState } from "react";
import { Editor } from "../../code/Editor";
import { type Language, languageTitle } from "../../lib/languages";
import { Check, Choices, Select, TextArea, TextField } from "../../ui/Fields";
import { Markdown } from "../../ui/Markdown";
import { Card } from "../../ui/Page";
import { Notice } from "../../ui/States";
import { Tabs } from "../../ui/Tabs";
import { CasesEditor, numberOrNothing } from "./CasesEditor";
import { type ChallengeRecord, finished, languagesFor, parseRecord } from "./record";
import { SourcesEditor } from "./SourcesEditor";

interface Props {
  record: ChallengeRecord;
  onChange: (record: ChallengeRecord) => void;
}

const kinds = [
  { value: "cases", label: "Input and output" },
  { value: "unit", label: "Unit tests" },
  { value: "script", label: "A script of assertions" },
];

const contracts = [
  { value: "", label: "A whole program" },
  { value: "solve", label: "A solve(input) function" },
];

const checkers = [
  { value: "lines", label: "The same lines" },
  { value: "tokens", label: "The same words" },
  { value: "float", label: "Numbers within a tolerance" },
  { value: "program", label: "A checker program (set it in JSON)" },
];

function Basics({ record, onChange, children }: Props & { children: ReactNode }) {
  const edit = (change: Partial<ChallengeRecord>) => onChange({ ...record, ...change });
  const { checker, limits } = record;
  return (
    <>
      <Card>
        <div className="columns">
          <TextField
            label="Title"
            maxLength={200}
            value={record.title ?? ""}
            onChange={({ target }) => edit({ title: target.value })}
          />
          <TextField
            label="Tags"
            placeholder="Separated by commas"
            value={record.tags?.join(",") ?? ""}
            onChange={({ target }) => edit({ tags: target.value.split(",") })}
          />
        </div>
        <div className="columns narrow">
          <Select
            label="Tested by"
            options={kinds}
            value={record.kind}
            onChange={({ target }) => edit({ kind: target.value as ChallengeRecord["kind"] })}
          />
          {record.kind === "cases" && (
            <Select
              label="Output must have"
              options={checkers}
              value={(typeof checker === "string" ? checker : checker?.kind) ?? "lines"}
              onChange={({ target }) => edit({ checker: target.value })}
            />
          )}
          {record.kind === "cases" && (
            <Select
              label="The answer is"
              options={contracts}
              value={record.contract === "solve" ? "solve" : ""}
              onChange={({ target }) => edit({ contract: target.value })}
            />
          )}
          <TextField
            label="CPU seconds"
            type="number"
            min={0}
            step="any"
            placeholder="Default"
            value={limits?.time ?? ""}
            onChange={({ target }) => edit({ limits: { ...limits, time: numberOrNothing(target) } })}
          />
          <TextField
            label="Memory in MiB"
            type="number"
            min={1}
            placeholder="Default"
            value={limits?.memory ?? ""}
            onChange={({ target }) => edit({ limits: { ...limits, memory: numberOrNothing(target) } })}
          />
        </div>
        {children}
      </Card>
      <div className="columns">
        <Card>
          <TextArea
            mono
            label="Statement"
            hint="Markdown. Models and people both read this."
            rows={14}
            value={record.statement ?? ""}
            onChange={({ target }) => edit({ statement: target.value })}
          />
        </Card>
        <Card title="Preview">
          {record.statement ? (
            <Markdown>{record.statement}</Markdown>
          ) : (
            <p className="muted">The statement appears here as solvers will see it.</p>
          )}
        </Card>
      </div>
    </>
  );
}

function Code({ record, onChange }: Props) {
  const { kind, languages = {} } = record;
  // What was typed for a language comes back if it is unticked by mistake.
  const [removed, setRemoved] = useState(languages);
  function toggle(language: Language): void {
    const { [language]: present, ...others } = languages;
    if (present) setRemoved({ ...removed, [language]: present });
    onChange({ ...record, languages: present ? others : { ...others, [language]: removed[language] ?? {} } });
  }
  const chosen = Object.keys(languages) as Language[];
  const editors = chosen.map((language) => [
    languageTitle(language),
    <SourcesEditor
      key={language}
      kind={kind}
      language={language}
      sources={languages[language] ?? {}}
      onChange={(sources) => onChange({ ...record, languages: { ...languages, [language]: sources } })}
    />,
  ]);
  return (
    <>
      <Choices legend={kind === "cases" ? "Languages with a starter and a reference" : "Languages"}>
        {[...new Set([...languagesFor(kind), ...chosen])].map((language) => (
          <Check
            key={language}
            label={languageTitle(language)}
            checked={language in languages}
            onChange={() => toggle(language)}
          />
        ))}
      </Choices>
      {chosen.length > 0 && <Tabs label="Language" param="language" tabs={Object.fromEntries(editors)} />}
    </>
  );
}

function Json({ record, onChange }: Props) {
  const [text, setText] = useState(() => JSON.stringify(finished(record), null, 2));
  const [problem, setProblem] = useState("");
  function edit(typed: string): void {
    setText(typed);
    try {
      onChange(parseRecord(typed));
      setProblem("");
    } catch (error) {
      setProblem((error as Error).message);
    }
  }
  return (
    <div className="stack tall-editor">
      <p className="muted">
        The whole challenge, with what the form does not show: weights, tolerances, further files and limits.
      </p>
      <Editor title="Challenge as JSON" language="javascript" value={text} onChange={edit} />
      {problem && <Notice tone="warn">Not applied: {problem}</Notice>}
    </div>
  );
}

/** The form for a challenge. Its children are further fields for the first tab. */
export function RecordEditor({ children, ...props }: Props & { children?: ReactNode }) {
  const { record, onChange } = props;
  const tabs = {
    Statement: <Basics {...props}>{children}</Basics>,
    Cases: record.kind === "cases" && (
      <CasesEditor cases={record.cases ?? []} onChange={(cases) => onChange({ ...record, cases })} />
    ),
    Code: <Code {...props} />,
    JSON: <Json {...props} />,
  };
  return <Tabs label="Parts of the challenge" tabs={tabs} />;
}
