import { Check, CloudOff, LoaderCircle, Send, TriangleAlert } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { api, type Schemas } from "../../api/client";
import { useShortcut } from "../../lib/shortcut";
import { useStore } from "../../lib/store";
import { words } from "../../lib/format";
import { ActionButton } from "../../ui/ActionButton";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { TextArea } from "../../ui/Fields";
import { Facts } from "../../ui/Figures";
import type { Values } from "../../ui/Form";
import { Section } from "../../ui/Page";
import { Notice } from "../../ui/States";
import { AttemptTimeline } from "../assessment/AttemptParts";
import type { Task } from "../assessment/TaskView";
import { type Draft, DraftKeeper, forgetWork } from "./draft";
import { browserId, useIntegrity } from "./useIntegrity";
import { starterOf, Workspace } from "./Workspace";

export type Assessment = Schemas["CandidateAssessment"];

const saveStates = {
  saved: [Check, "good", "Saved"],
  saving: [LoaderCircle, "neutral", "Saving"],
  offline: [CloudOff, "warn", "Offline. Kept on this device"],
  refused: [TriangleAlert, "bad", "Not saved"],
} as const;

export function Disclosure({ assessment }: { assessment: Assessment }) {
  const recorded = Object.entries(assessment.integrity_events).map(([type, amount]) => [words(type), String(amount)]);
  return (
    <>
      <p className="muted small">{assessment.integrity_disclosure}</p>
      {recorded.length > 0 && <Facts of={Object.fromEntries(recorded)} />}
    </>
  );
}

function Refusal({ id, keeper }: { id: string; keeper: DraftKeeper }) {
  function loadSaved(): void {
    forgetWork(id);
    location.reload();
  }
  return (
    <Notice tone="bad">
      <div className="row spread">
        <span>The server did not save this draft. {keeper.autosave.refusal}</span>
        <div className="row">
          <ActionButton look="compact" action={() => keeper.overwrite()}>
            Save this version
          </ActionButton>
          <Button look="compact" onClick={loadSaved}>
            Load the saved one
          </Button>
        </div>
      </div>
    </Notice>
  );
}

function useDraft(assessment: Assessment, task: Task) {
  const [keeper] = useState(() => new DraftKeeper(assessment.id, assessment.draft));
  const [draft, setDraft] = useState(keeper.initial ?? starterOf(task, assessment.language));
  useEffect(() => {
    const flush = () => void keeper.autosave.flush();
    keeper.resume();
    addEventListener("online", flush);
    return () => removeEventListener("online", flush);
  }, [keeper]);
  useShortcut("s", () => keeper.autosave.flush());
  function change(next: Draft): void {
    setDraft(next);
    keeper.autosave.change(next);
  }
  return { keeper, draft, change };
}

export function OpenAssessment({ assessment, task }: { assessment: Assessment; task: Task }) {
  const { id, attempts } = assessment;
  const { keeper, draft, change } = useDraft(assessment, task);
  const saveState = useStore(keeper.autosave.state);
  const reportIntegrity = useIntegrity(id);
  const submitButton = useRef<HTMLButtonElement>(null);
  useShortcut("Shift+Enter", () => submitButton.current?.click());

  async function submit(values: Values) {
    await Promise.all([keeper.autosave.flush(), reportIntegrity()]);
    return api.post("/api/candidate/code-assessments/{id}/submit", {
      id,
      body: { ...draft, notes: values.optional("notes"), client_fingerprint: browserId() },
    });
  }
  async function run(body: Draft) {
    await keeper.autosave.flush();
    return api.post("/api/candidate/code-assessments/{id}/run", {
      id,
      body: { ...body, client_fingerprint: browserId() },
    });
  }

  const [latest] = attempts;
  const refused = latest?.verdict && !latest.is_trusted ? latest : undefined;
  const runIsNewer = !refused || (assessment.latest_run?.created_at ?? "") > refused.submitted_at;
  const [Icon, tone, saveText] = saveStates[saveState];
  return (
    <>
      {saveState === "refused" && <Refusal id={id} keeper={keeper} />}
      {assessment.is_grading && <Notice>Your submission is being graded.</Notice>}
      {refused && (
        <div role="alert">
          <Notice tone="warn">
            <strong>
              Attempt {refused.attempt_number} was not scored: {words(refused.verdict ?? "").toLowerCase()}.
            </strong>{" "}
            The assessment is still open, so you can submit again.
          </Notice>
        </div>
      )}
      <Workspace
        {...{ id, task, draft, run }}
        onChange={change}
        lastRun={runIsNewer ? assessment.latest_run : refused.run}
        status={
          <span className="row small toned" data-tone={tone}>
            <Icon />
            {saveText}
          </span>
        }
        submit={
          <FormDialog
            title="Submit your final answer?"
            description="It runs against the visible and the hidden tests. Once it has a score, the assessment is locked and you cannot change it."
            trigger={
              <Button look="primary" icon={Send} ref={submitButton} aria-keyshortcuts="Control+Shift+Enter">
                Submit
              </Button>
            }
            submit="Submit and lock"
            action={submit}
          >
            <TextArea label="Notes for the reviewer" name="notes" maxLength={1200} placeholder="Optional" />
          </FormDialog>
        }
      >
        <Section title="What is recorded">
          <Disclosure assessment={assessment} />
        </Section>
        {attempts.length > 0 && (
          <Section title="Attempts">
            <AttemptTimeline attempts={attempts} />
          </Section>
        )}
      </Workspace>
    </>
  );
}
