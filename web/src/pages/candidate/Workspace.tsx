import { useMutation } from "@tanstack/react-query";
import { ArrowDown, Play, RotateCcw, Terminal } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import type { Schemas } from "../../api/client";
import { Editor } from "../../code/Editor";
import { MODIFIER, useShortcut } from "../../lib/shortcut";
import { storage } from "../../lib/storage";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Select, TextArea } from "../../ui/Fields";
import { Notice } from "../../ui/States";
import { runMarks, RunView } from "../assessment/RunView";
import { type Task, TaskView } from "../assessment/TaskView";
import type { Draft } from "./draft";
import "./workspace.css";

type Run = Schemas["RunEvidence"];

interface Props {
  /** Names this piece of work in the device's storage. */
  id: string;
  task: Task;
  draft: Draft;
  onChange: (draft: Draft) => void;
  run: (body: Draft & { custom_input?: string }) => Promise<Run>;
  /** Evidence to show until the next run. */
  lastRun?: Run | null;
  status?: ReactNode;
  submit?: ReactNode;
  /** Shown beneath the statement. */
  children?: ReactNode;
}

export function starterOf(task: Task, language?: string): Draft {
  const chosen = task.languages.find((one) => one.language === language) ?? task.languages[0];
  return { language: chosen?.language ?? "", code: chosen?.starter_code ?? "" };
}

function LanguageChoice({ id, task, draft, onChange }: Pick<Props, "id" | "task" | "draft" | "onChange">) {
  // The server holds one draft, so what was written in the other languages waits on this device.
  function change(language: string): void {
    storage.write(`work:${id}:${draft.language}`, draft.code);
    onChange({ language, code: storage.read(`work:${id}:${language}`) ?? starterOf(task, language).code });
  }
  const options = task.languages.map(({ language, title }) => ({ value: language, label: title }));
  return (
    <Select
      bare
      label="Language"
      options={options}
      value={draft.language}
      onChange={({ target }) => change(target.value)}
    />
  );
}

/** The statement beside an editor that can run its code. */
export function Workspace({ id, task, draft, onChange, run, lastRun, status, submit, children }: Props) {
  const [customInput, setCustomInput] = useState<string | null>(null);
  const [shown, setShown] = useState({ given: lastRun, run: lastRun });
  if (shown.given !== lastRun) setShown({ given: lastRun, run: lastRun });
  const running = useMutation({
    mutationFn: () => run({ ...draft, custom_input: customInput ?? undefined }),
    onSuccess: (result) => setShown({ given: lastRun, run: result }),
    meta: { local: true },
  });
  const work = useRef<HTMLDivElement>(null);
  const start = () => running.isPending || running.mutate();
  useShortcut("Enter", start);
  const marks = useMemo(() => runMarks(shown.run), [shown.run]);
  const entry = task.languages.find((one) => one.language === draft.language)?.entry_name ?? "Your code";

  const reset = (
    <FormDialog
      title="Start again?"
      description="Your code in this language is replaced by the starter code."
      trigger={
        <Button look="quiet compact" icon={RotateCcw}>
          Reset
        </Button>
      }
      submit="Reset the code"
      danger
      local
      action={async () => onChange(starterOf(task, draft.language))}
    />
  );
  return (
    <div className="workspace">
      <Button look="to-editor" icon={ArrowDown} onClick={() => work.current?.scrollIntoView()}>
        Go to the editor
      </Button>
      <section className="card statement" aria-label="Statement" tabIndex={0}>
        <TaskView task={task} language={draft.language} />
        {children}
      </section>
      <div className="stack" ref={work}>
        <div className="row spread">
          <LanguageChoice {...{ id, task, draft, onChange }} />
          {status}
        </div>
        <Editor
          title={entry}
          language={draft.language}
          value={draft.code}
          marks={marks}
          tools={reset}
          onChange={(code) => onChange({ language: draft.language, code })}
        />
        {customInput !== null && (
          <TextArea
            mono
            label="Your input"
            maxLength={65_536}
            value={customInput}
            onChange={({ target }) => setCustomInput(target.value)}
          />
        )}
        <div className="row spread">
          <div className="row">
            <Button icon={Play} busy={running.isPending} onClick={start} aria-keyshortcuts="Control+Enter">
              {customInput === null ? "Run visible tests" : "Run with your input"}
            </Button>
            {task.kind === "cases" && (
              <Button
                look="quiet"
                icon={Terminal}
                aria-pressed={customInput !== null}
                onClick={() => setCustomInput(customInput === null ? (task.visible_cases[0]?.input ?? "") : null)}
              >
                Custom input
              </Button>
            )}
          </div>
          {submit}
        </div>
        {running.error && <Notice tone="bad">{running.error.message}</Notice>}
        <section className="card" aria-label="Result of the run" aria-live="polite" aria-busy={running.isPending}>
          {shown.run ? (
            <RunView run={shown.run} task={task} />
          ) : (
            <p className="muted">Run your code to see its output here. Runs do not count towards a score.</p>
          )}
        </section>
        <p className="row muted small shortcut">
          {Object.entries({ Enter: "runs", ...(submit ? { "Shift Enter": "submits", S: "saves now" } : {}) }).map(
            ([keys, effect]) => (
              <span key={keys}>
                <kbd>
                  {MODIFIER} {keys}
                </kbd>{" "}
                {effect}
              </span>
            ),
          )}
        </p>
      </div>
    </div>
  );
}
