import { Plus, Trash2 } from "lucide-react";
import { Editor } from "../../code/Editor";
import type { Language } from "../../lib/languages";
import { Button } from "../../ui/Button";
import { type ChallengeRecord, scriptOf, type Sources, testFiles, type Tests } from "./record";

interface Props {
  kind: ChallengeRecord["kind"];
  language: Language;
  sources: Sources;
  onChange: (sources: Sources) => void;
}

export function SourcesEditor({ kind, language, sources, onChange }: Props) {
  const edit = (change: Sources) => onChange({ ...sources, ...change });
  const wrong = sources.wrong ?? [];

  function testEditors(key: "tests" | "hidden_tests", title: string) {
    const set = (tests: Tests) => edit({ [key]: tests });
    if (kind === "script")
      return <Editor title={title} language={language} value={scriptOf(sources[key])} onChange={set} />;
    const files = testFiles(sources[key], language, key === "hidden_tests");
    return Object.entries(files).map(([name, text]) => (
      <Editor
        key={name}
        title={`${title}: ${name}`}
        language={language}
        value={text}
        onChange={(typed) => set({ ...files, [name]: typed })}
      />
    ));
  }

  return (
    <>
      <div className="columns side-by-side">
        {kind !== "cases" && testEditors("tests", "Visible tests")}
        {kind !== "cases" && testEditors("hidden_tests", "Hidden tests")}
        <Editor
          title="Reference, which must pass"
          language={language}
          value={sources.reference ?? ""}
          onChange={(reference) => edit({ reference })}
        />
        <Editor
          title="Starter, which must fail"
          language={language}
          value={sources.starter ?? ""}
          onChange={(starter) => edit({ starter })}
        />
        {sources.prefix !== undefined && (
          <Editor
            title="Prefix that a completion continues"
            language={language}
            value={sources.prefix}
            onChange={(prefix) => edit({ prefix })}
          />
        )}
        {wrong.map((source, index) => (
          <Editor
            key={index}
            title={`Wrong answer ${index + 1}`}
            language={language}
            value={source}
            onChange={(typed) => edit({ wrong: wrong.with(index, typed) })}
            tools={
              <Button look="quiet compact" icon={Trash2} onClick={() => edit({ wrong: wrong.toSpliced(index, 1) })}>
                Remove
              </Button>
            }
          />
        ))}
      </div>
      <div className="row">
        <Button icon={Plus} onClick={() => edit({ wrong: [...wrong, ""] })}>
          Add a wrong answer
        </Button>
        <span className="muted small">A plausible mistake, to prove that the tests catch it.</span>
      </div>
    </>
  );
}
