import { Pencil, ShieldCheck } from "lucide-react";
import { api, type Schemas } from "../../api/client";
import { useGet } from "../../api/queries";
import { useRouteId } from "../../lib/address";
import { dateTime } from "../../lib/format";
import { languagesText } from "../../lib/languages";
import { ActionButton } from "../../ui/ActionButton";
import { Button, LinkButton } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Facts } from "../../ui/Figures";
import { Card, LoadedPage, Page } from "../../ui/Page";
import { Stamp, Tags } from "../../ui/Stamp";
import { Notice } from "../../ui/States";
import { Tabs } from "../../ui/Tabs";
import { BaselineCard } from "../assessment/Baseline";
import { TaskView } from "../assessment/TaskView";
import { Validation } from "../authoring/Validation";
import { useArea } from "./area";
import { Regrades } from "./Regrades";

type Challenge = Schemas["CodeChallenge"];

const isLive = (challenge: Challenge): boolean =>
  challenge.status === "PUBLISHED" && challenge.published_version === challenge.version;

function Actions({ challenge }: { challenge: Challenge }) {
  const { id } = challenge;
  const area = useArea();
  const activate = (is_active: boolean) => api.patch(`/api/${area}/code-challenges/{id}`, { id, body: { is_active } });
  return (
    <>
      <LinkButton icon={Pencil} to="edit">
        Edit
      </LinkButton>
      <ActionButton
        icon={ShieldCheck}
        done="Validation has finished"
        action={() => api.post(`/api/${area}/code-challenges/{id}/validate`, { id })}
      >
        Validate
      </ActionButton>
      {challenge.status === "PUBLISHED" && (
        <FormDialog
          title="Deactivate this challenge?"
          description="It can no longer be assigned. Assessments under way go on."
          trigger={<Button look="danger">Deactivate</Button>}
          submit="Deactivate"
          danger
          action={() => activate(false)}
        />
      )}
      {!isLive(challenge) && (
        <ActionButton look="primary" done="Published" action={() => activate(true)}>
          Publish
        </ActionButton>
      )}
    </>
  );
}

function Details({ challenge }: { challenge: Challenge }) {
  const { validation, is_editable } = challenge;
  const facts = {
    Slug: <code>{challenge.slug}</code>,
    Owner: challenge.is_private ? "One organisation" : "The shared library",
    Languages: languagesText(challenge.languages),
    Tests: `${challenge.visible_case_count} visible, ${challenge.hidden_case_count} hidden`,
    Assigned: challenge.assignment_count,
  };
  const versions = challenge.versions.map(({ version, created_at }) => [
    `Version ${version}${version === challenge.published_version ? ", in use" : ""}`,
    dateTime(created_at),
  ]);
  return (
    <div className="with-aside">
      <div className="stack">
        {is_editable && !validation && !isLive(challenge) && (
          <Notice>
            Version {challenge.version} is not published. To publish, it needs visible and hidden tests, a reference
            that passes and a starter that fails.
          </Notice>
        )}
        {validation && (
          <Validation report={validation}>
            Version {validation.version} {isLive(challenge) ? "is" : "can be"} published.
          </Validation>
        )}
        <Tabs
          label="Challenge"
          tabs={{
            "What candidates see": (
              <Card>
                <TaskView task={challenge.task} />
              </Card>
            ),
            Regrades: is_editable && <Regrades challengeId={challenge.id} />,
          }}
        />
      </div>
      <div className="stack">
        <Card title="About">
          <Facts of={facts} />
        </Card>
        <BaselineCard challengeId={challenge.id} baseline={challenge.model_baseline} />
        {versions.length > 0 && (
          <Card title="Versions">
            <Facts of={Object.fromEntries(versions)} />
          </Card>
        )}
      </div>
    </div>
  );
}

export function LibraryChallengePage() {
  const area = useArea();
  const back: [string, string] = ["Assessment library", `/${area}/code-challenges`];
  return (
    <LoadedPage title="Challenge" back={back} query={useGet(`/api/${area}/code-challenges/{id}`, { id: useRouteId() })}>
      {(challenge) => (
        <Page
          title={challenge.title}
          back={back}
          lead={
            <div className="row">
              <Stamp>{challenge.status}</Stamp>
              <Tags names={challenge.tags} />
            </div>
          }
          actions={challenge.is_editable && <Actions challenge={challenge} />}
        >
          <Details challenge={challenge} />
        </Page>
      )}
    </LoadedPage>
  );
}
