import { api, type Schemas } from "../../api/client";
import { useGet } from "../../api/queries";
import { number } from "../../lib/format";
import { ActionButton } from "../../ui/ActionButton";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { TextArea } from "../../ui/Fields";
import { Time } from "../../ui/Figures";
import { Card } from "../../ui/Page";
import { Stamp } from "../../ui/Stamp";
import { Loaded } from "../../ui/States";
import { type Column, Table } from "../../ui/Table";
import { useArea } from "./area";

const outcome = (score: number | null, verdict: string | null) => (
  <span className="row">
    <strong>{number(score)}</strong>
    {verdict && <Stamp>{verdict}</Stamp>}
  </span>
);

const columns: Column<Schemas["RegradeItem"]>[] = [
  { title: "Candidate", cell: (item) => item.candidate_name },
  { title: "Before", cell: (item) => outcome(item.old_score, item.old_verdict) },
  { title: "After", cell: (item) => outcome(item.new_score, item.new_verdict) },
];

function RegradeCard({
  regrade: { id, status, reason, items, challenge_version, created_at },
}: {
  regrade: Schemas["Regrade"];
}) {
  const area = useArea();
  return (
    <Card title={`Under version ${challenge_version}`} actions={<Stamp>{status}</Stamp>}>
      <p className="muted">
        {reason} (<Time at={created_at} />)
      </p>
      <Table
        label="Results of the regrade"
        columns={columns}
        rows={items}
        empty={<p>No result is of an older version.</p>}
      />
      {status === "PREVIEW" && (
        <div className="row">
          <ActionButton
            look="primary"
            done="The new results count"
            action={() => api.post(`/api/${area}/code-regrades/{id}/apply`, { id })}
          >
            Apply
          </ActionButton>
          <ActionButton action={() => api.post(`/api/${area}/code-regrades/{id}/cancel`, { id })}>Discard</ActionButton>
        </div>
      )}
    </Card>
  );
}

export function Regrades({ challengeId: challenge_id }: { challengeId: string }) {
  const path = `/api/${useArea()}/code-regrades` as const;
  const regrades = useGet(
    path,
    { query: { challenge_id } },
    { poll: ({ items }) => items.some((one) => one.status === "GRADING") && 1000 },
  );
  return (
    <>
      <p className="muted">
        If a test proves faulty, publish a corrected version and regrade. You see the new results before they count, and
        the originals are kept.
      </p>
      <div className="row">
        <FormDialog
          title="Preview a regrade"
          trigger={<Button>Preview a regrade</Button>}
          submit="Preview"
          action={(values) => api.post(path, { body: { challenge_id, reason: values.text("reason") } })}
        >
          <TextArea label="Reason" name="reason" required maxLength={1000} hint="It goes into the audit log." />
        </FormDialog>
      </div>
      <Loaded query={regrades}>
        {({ items }) => items.map((regrade) => <RegradeCard key={regrade.id} regrade={regrade} />)}
      </Loaded>
    </>
  );
}
