import { useMutation } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { api, type Schemas } from "../../api/client";
import { useGet } from "../../api/queries";
import { useRouteId } from "../../lib/address";
import { ActionButton } from "../../ui/ActionButton";
import { Button } from "../../ui/Button";
import { Select, TextField } from "../../ui/Fields";
import { LoadedPage, Page } from "../../ui/Page";
import { Notice } from "../../ui/States";
import { blankRecord, type ChallengeRecord, finished } from "../authoring/record";
import { RecordEditor } from "../authoring/RecordEditor";
import { useLeaveWarning } from "../authoring/useLeaveWarning";
import { Validation } from "../authoring/Validation";
import { visibilityOptions } from "./Catalogue";
import { type Challenge, recordOf } from "./RunDialogs";

function ChallengeEditor({ stored }: { stored?: Challenge }) {
  const navigate = useNavigate();
  // With the version that the edit began from, so that a colleague's save in between is not overwritten.
  const [edited, setEdited] = useState<{ record: ChallengeRecord; base?: number }>();
  const [visibility, setVisibility] = useState(stored?.visibility ?? "private");
  const [suite, setSuite] = useState("");
  useLeaveWarning(edited !== undefined);
  const record = edited?.record ?? (stored ? recordOf(stored) : blankRecord);
  const definition = () => finished(record) as unknown as Schemas["Definition"];
  const validation = useMutation({
    mutationFn: () => api.post("/api/challenges/validate", { body: { definition: definition() } }),
    meta: { local: true },
  });

  async function save(): Promise<void> {
    const { id } = await (stored
      ? api.patch("/api/challenges/{id}", {
          id: stored.id,
          body: {
            definition: edited && definition(),
            base_version: edited?.base,
            visibility: visibility === stored.visibility ? undefined : visibility,
          },
        })
      : api.post("/api/challenges", {
          body: { definition: definition(), visibility, suite: suite.trim() || undefined },
        }));
    await navigate(`/challenges/${id}`, { state: "saved" });
  }
  function change(next: ChallengeRecord): void {
    setEdited({ record: next, base: edited?.base ?? stored?.version });
    if (validation.data?.ok) validation.reset();
  }

  const actions = (
    <>
      <Button icon={ShieldCheck} busy={validation.isPending} onClick={() => validation.mutate()}>
        Validate
      </Button>
      <ActionButton look="primary" done="Challenge saved" action={save}>
        Save
      </ActionButton>
    </>
  );
  return (
    <Page
      title={stored ? `Edit ${stored.title}` : "New challenge"}
      lead="Validation runs your answers: the reference must pass, and the others must fail. Each save is a new version."
      back={stored ? ["Challenge", `/challenges/${stored.id}`] : ["Challenges", "/challenges"]}
      actions={actions}
    >
      {validation.error && <Notice tone="bad">{validation.error.message}</Notice>}
      {validation.data && <Validation report={validation.data} />}
      <RecordEditor record={record} onChange={change}>
        {visibility !== "reserved" && (
          <div className="columns">
            <Select
              label="Visible to"
              options={visibilityOptions}
              value={visibility}
              onChange={({ target }) => setVisibility(target.value as Schemas["Visibility"])}
            />
            {!stored && (
              <TextField
                label="Suite"
                placeholder="Optional"
                maxLength={200}
                value={suite}
                onChange={({ target }) => setSuite(target.value)}
              />
            )}
          </div>
        )}
      </RecordEditor>
    </Page>
  );
}

export function NewChallengePage() {
  return <ChallengeEditor />;
}

export function EditChallengePage() {
  return (
    <LoadedPage title="Edit challenge" query={useGet("/api/challenges/{id}", { id: useRouteId() })}>
      {(stored) => <ChallengeEditor stored={stored} />}
    </LoadedPage>
  );
}
