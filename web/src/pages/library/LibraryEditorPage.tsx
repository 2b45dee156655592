import { useState } from "react";
import { useNavigate } from "react-router";
import { api } from "../../api/client";
import { useGet } from "../../api/queries";
import { useRouteId } from "../../lib/address";
import { ActionButton } from "../../ui/ActionButton";
import { LoadedPage, Page } from "../../ui/Page";
import { blankRecord, type ChallengeRecord, finished } from "../authoring/record";
import { RecordEditor } from "../authoring/RecordEditor";
import { useLeaveWarning } from "../authoring/useLeaveWarning";
import { useArea } from "./area";

function LibraryEditor({ id, stored }: { id?: string; stored: ChallengeRecord }) {
  const area = useArea();
  const navigate = useNavigate();
  const [edited, setEdited] = useState<ChallengeRecord>();
  useLeaveWarning(edited !== undefined);
  const record = edited ?? stored;
  const library = `/${area}/code-challenges`;

  async function save(): Promise<void> {
    const body = { record: finished(record) };
    const saved = await (id
      ? api.patch(`/api/${area}/code-challenges/{id}`, { id, body })
      : api.post(`/api/${area}/code-challenges`, { body }));
    await navigate(`${library}/${saved.id}`, { state: "saved" });
  }

  return (
    <Page
      title={id ? `Edit ${stored.title ?? stored.task_id}` : "New assessment challenge"}
      lead="Saving makes a new version. It is a draft until you publish it, and assessments keep the version they began with."
      back={id ? ["Challenge", `${library}/${id}`] : ["Assessment library", library]}
      actions={
        <ActionButton look="primary" done="Draft saved" action={save}>
          Save draft
        </ActionButton>
      }
    >
      <RecordEditor record={record} onChange={setEdited} />
    </Page>
  );
}

export function NewLibraryChallengePage() {
  return <LibraryEditor stored={blankRecord} />;
}

export function EditLibraryChallengePage() {
  const query = useGet(`/api/${useArea()}/code-challenges/{id}`, { id: useRouteId() });
  return (
    <LoadedPage title="Edit challenge" query={query}>
      {({ id, record }) =>
        record ? (
          <LibraryEditor id={id} stored={record as unknown as ChallengeRecord} />
        ) : (
          <Page title="This challenge is not yours to edit">{null}</Page>
        )
      }
    </LoadedPage>
  );
}
