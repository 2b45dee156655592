import { Link2, RotateCw } from "lucide-react";
import { Link, useNavigate } from "react-router";
import { api, type Schemas } from "../../api/client";
import { useGet, useLive } from "../../api/queries";
import { useRouteId } from "../../lib/address";
import { words } from "../../lib/format";
import { languageTitle } from "../../lib/languages";
import { ActionButton } from "../../ui/ActionButton";
import { Button } from "../../ui/Button";
import { CopyField } from "../../ui/Copy";
import { FormDialog } from "../../ui/Dialog";
import { Check, TextField } from "../../ui/Fields";
import { Card, LoadedPage, Page } from "../../ui/Page";
import { ResultView } from "./ResultView";
import { authorOf } from "./SubmissionsPage";

type Submission = Schemas["Submission"];

function Heading({ of }: { of: Schemas["Outcome"] }) {
  return (
    <>
      <strong>{authorOf(of)}</strong> in {languageTitle(of.language)}
    </>
  );
}

function Rerun({ submission: { id, model, has_own_key } }: { submission: Submission }) {
  const navigate = useNavigate();
  return (
    <FormDialog
      title="Run it again"
      description="This makes a new submission, to the challenge's latest version."
      trigger={<Button icon={RotateCw}>Run again</Button>}
      submit="Run"
      action={(values) =>
        api.post("/api/submissions/{id}/rerun", {
          id,
          body: { same_code: values.checked("same"), api_key: values.optional("key") },
        })
      }
      onDone={(made) => navigate(`/submissions/${made.id}`)}
    >
      {model && <Check name="same" label="Test the same code" hint="The model is not asked again." />}
      {has_own_key && (
        <TextField
          type="password"
          autoComplete="off"
          name="key"
          label="Your provider key"
          hint="It was not stored, so it is needed again."
        />
      )}
    </FormDialog>
  );
}

function Sharing({ submission: { id, share_url } }: { submission: Submission }) {
  return (
    <Card title="Share">
      {share_url ? (
        <CopyField label="Public link" value={share_url} />
      ) : (
        <p className="muted small">Anyone with the link can read this result, without its hidden tests.</p>
      )}
      <div className="row">
        <ActionButton
          icon={Link2}
          action={() => (share_url ? api.delete : api.post)("/api/submissions/{id}/share", { id })}
        >
          {share_url ? "Revoke the link" : "Make a link"}
        </ActionButton>
      </div>
    </Card>
  );
}

export function SubmissionPage() {
  const id = useRouteId();
  const query = useLive("/api/submissions/{id}", id, (now) => !now.is_final);
  return (
    <LoadedPage title="Submission" back={["Submissions", "/submissions"]} query={query}>
      {(submission) => {
        const { suite_run_id, challenge_id, is_final } = submission;
        const options = Object.entries(submission.options).map(([name, value]) => [words(name), String(value)]);
        return (
          <Page
            title={submission.challenge_title}
            lead={<Heading of={submission} />}
            back={suite_run_id ? ["Suite run", `/suite-runs/${suite_run_id}`] : ["Submissions", "/submissions"]}
            actions={
              is_final ? (
                <Rerun submission={submission} />
              ) : (
                <ActionButton look="danger" action={() => api.post("/api/submissions/{id}/cancel", { id })}>
                  Cancel
                </ActionButton>
              )
            }
          >
            <ResultView
              submission={submission}
              facts={{
                Challenge: <Link to={`/challenges/${challenge_id}`}>{submission.challenge_title}</Link>,
                By: submission.user_name,
                ...Object.fromEntries(options),
              }}
            >
              {is_final && <Sharing submission={submission} />}
            </ResultView>
          </Page>
        );
      }}
    </LoadedPage>
  );
}

export function SharedPage() {
  const query = useGet("/api/shared/{id}", { id: useRouteId() }, { poll: (now) => !now.is_final && 2000 });
  return (
    <LoadedPage title="Shared result" query={query}>
      {(submission) => (
        <Page
          title={submission.challenge_title}
          lead={
            <>
              A shared result: <Heading of={submission} />
            </>
          }
        >
          <ResultView submission={submission} />
        </Page>
      )}
    </LoadedPage>
  );
}
