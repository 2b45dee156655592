import { useMutation } from "@tanstack/react-query";
import { Archive, Download, Library, Pencil, ShieldCheck } from "lucide-react";
import { Link, useNavigate } from "react-router";
import { api } from "../../api/client";
import { useGet, useList } from "../../api/queries";
import { useUser } from "../../api/session";
import { CodeView } from "../../code/CodeView";
import { useParam, useRouteId } from "../../lib/address";
import { download } from "../../lib/download";
import { duration, memory, number, words } from "../../lib/format";
import { languagesText } from "../../lib/languages";
import { ActionButton } from "../../ui/ActionButton";
import { Button, LinkButton } from "../../ui/Button";
import { Bar, Facts, Time } from "../../ui/Figures";
import { Markdown } from "../../ui/Markdown";
import { Card, LoadedPage, Page } from "../../ui/Page";
import { Tags } from "../../ui/Stamp";
import { Loaded, Notice } from "../../ui/States";
import { ShowMore } from "../../ui/Table";
import { Tabs } from "../../ui/Tabs";
import { Validation } from "../authoring/Validation";
import { kindTitles } from "./Catalogue";
import { ChallengeTests } from "./ChallengeTests";
import { type Challenge, recordOf, RunModels, SubmitCode } from "./RunDialogs";
import { SubmissionTable } from "./SubmissionsPage";

const back: [string, string] = ["Challenges", "/challenges"];

function ModelsCard({ id }: { id: string }) {
  return (
    <Card title="How models do">
      <Loaded query={useGet("/api/challenges/{id}/models", { id })}>
        {({ models }) =>
          models.length === 0 ? (
            <p className="muted small">No model has tried this version yet.</p>
          ) : (
            models.map((one) => (
              <div key={one.model} className="stack tight">
                <div className="row spread small">
                  <Link className="mono" to={`/submissions/${one.latest_id}`}>
                    {one.model}
                  </Link>
                  <span className="muted">
                    {one.passed} of {one.samples}, mean {number(one.mean_score)}
                  </span>
                </div>
                <Bar total={one.samples} parts={{ good: one.passed, bad: one.samples - one.passed }} />
              </div>
            ))
          )
        }
      </Loaded>
    </Card>
  );
}

function Versions({ id }: { id: string }) {
  const versions = useList("/api/challenges/{id}/versions", { id });
  return (
    <>
      <ul className="stack tight bare-list small">
        {versions.data?.map(({ version, created_at }, index) => (
          <li key={version} className="row spread">
            <Link to={index === 0 ? "." : `?version=${version}`}>Version {version}</Link>
            <span className="muted">
              <Time at={created_at} />
            </span>
          </li>
        ))}
      </ul>
      <ShowMore list={versions} />
    </>
  );
}

function Prompt({ challenge }: { challenge: Challenge }) {
  const { statement, languages = {} } = recordOf(challenge);
  const [language = "", { prefix = "" } = {}] = Object.entries(languages)[0] ?? [];
  return (
    <>
      {(statement || !prefix) && (
        <Card>
          <Markdown title={challenge.title}>{statement || "This challenge has no statement."}</Markdown>
        </Card>
      )}
      {prefix && <CodeView title="Code to complete" code={prefix} language={language} />}
    </>
  );
}

function ChallengeView({ challenge, isOld }: { challenge: Challenge; isOld: boolean }) {
  const { id, is_archived } = challenge;
  const { limits } = recordOf(challenge);
  const validation = useMutation({
    mutationFn: () => api.post("/api/challenges/{id}/validate", { id }),
    meta: { local: true },
  });
  const navigate = useNavigate();
  const isAdmin = useUser().role === "admin";
  async function publish(): Promise<void> {
    await api.patch("/api/admin/code-challenges/{id}", { id, body: { is_active: true } });
    await navigate(`/admin/code-challenges/${id}`);
  }
  const facts = {
    Tests: kindTitles[challenge.kind],
    Languages: languagesText(challenge.languages),
    "CPU time": limits?.time && duration(limits.time * 1000),
    Memory: limits?.memory && memory(limits.memory * 1024),
    Suite: challenge.suite,
    Visibility: words(challenge.visibility),
    Version: challenge.version,
  };
  return (
    <Page
      title={challenge.title}
      back={back}
      lead={challenge.tags.length > 0 && <Tags names={challenge.tags} />}
      actions={
        !is_archived &&
        !isOld && (
          <>
            <SubmitCode challenge={challenge} />
            <RunModels challenge={challenge} />
          </>
        )
      }
    >
      {is_archived && <Notice tone="warn">This challenge is archived. Its results are kept.</Notice>}
      {isOld && (
        <Notice>
          This is version {challenge.version}. <Link to=".">Go to the latest</Link>.
        </Notice>
      )}
      {validation.error && <Notice tone="bad">{validation.error.message}</Notice>}
      {validation.data && <Validation report={validation.data} />}
      <div className="with-aside">
        <Tabs
          label="Challenge"
          tabs={{
            Prompt: <Prompt challenge={challenge} />,
            Tests: <ChallengeTests challenge={challenge} />,
            History: <SubmissionTable query={{ challenge_id: id }} />,
          }}
        />
        <div className="stack">
          <Card title="About">
            <Facts of={facts} />
          </Card>
          <ModelsCard id={id} />
          {challenge.is_owner && (
            <Card title="Manage">
              <div className="row">
                <LinkButton icon={Pencil} to="edit">
                  Edit
                </LinkButton>
                <Button icon={ShieldCheck} busy={validation.isPending} onClick={() => validation.mutate()}>
                  Validate
                </Button>
                <ActionButton
                  icon={Download}
                  action={async () =>
                    download(`${challenge.slug}.jsonl`, await api.blob("/api/challenges/export", { query: { id } }))
                  }
                >
                  Export
                </ActionButton>
                <ActionButton
                  icon={Archive}
                  action={() => api.patch("/api/challenges/{id}", { id, body: { is_archived: !is_archived } })}
                >
                  {is_archived ? "Restore" : "Archive"}
                </ActionButton>
                {isAdmin && (
                  <ActionButton icon={Library} action={publish}>
                    Publish for assessments
                  </ActionButton>
                )}
              </div>
              <Versions id={id} />
            </Card>
          )}
        </div>
      </div>
    </Page>
  );
}

export function ChallengePage() {
  const version = Number(useParam("version")[0]) || undefined;
  const query = useGet("/api/challenges/{id}", { id: useRouteId(), query: { version } });
  return (
    <LoadedPage title="Challenge" back={back} query={query}>
      {(challenge) => <ChallengeView key={challenge.id} challenge={challenge} isOld={version !== undefined} />}
    </LoadedPage>
  );
}
