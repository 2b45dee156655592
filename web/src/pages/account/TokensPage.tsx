import { KeyRound, Plus } from "lucide-react";
import { api, type Schemas } from "../../api/client";
import { useList } from "../../api/queries";
import { Button } from "../../ui/Button";
import { CopyField } from "../../ui/Copy";
import { FormDialog } from "../../ui/Dialog";
import { TextField } from "../../ui/Fields";
import { Time } from "../../ui/Figures";
import { Page } from "../../ui/Page";
import { Empty, Notice } from "../../ui/States";
import { type Column, PagedTable } from "../../ui/Table";

const columns: Column<Schemas["Token"]>[] = [
  { title: "Name", cell: (token) => <strong>{token.name}</strong> },
  { title: "Created", cell: (token) => <Time at={token.created_at} /> },
  { title: "Expires", cell: (token) => (token.expires_at ? <Time at={token.expires_at} /> : "Never") },
  {
    title: "",
    cell: ({ id, name }) => (
      <FormDialog
        title={`Revoke ${name}?`}
        description="Programs that use it are refused from now on."
        trigger={<Button look="compact danger">Revoke</Button>}
        submit="Revoke token"
        danger
        done="Token revoked"
        action={() => api.delete("/api/tokens/{id}", { id })}
      />
    ),
  },
];

function NewToken() {
  return (
    <FormDialog
      title="New API token"
      trigger={
        <Button look="primary" icon={Plus}>
          New token
        </Button>
      }
      submit="Create token"
      action={(values) =>
        api.post("/api/tokens", { body: { name: values.text("name"), expires_in_days: values.number("days") } })
      }
      result={({ token }) => (
        <>
          <Notice tone="warn">Copy it now. It is not shown again.</Notice>
          <CopyField label="Token" value={token} />
        </>
      )}
    >
      <TextField label="Name" name="name" required maxLength={200} hint="What will use it." />
      <TextField label="Days until it expires" name="days" type="number" min={1} max={3650} placeholder="Never" />
    </FormDialog>
  );
}

export function TokensPage() {
  const empty = (
    <Empty icon={KeyRound} title="No tokens yet">
      Make one for a script, a training run or a Judge0 client.
    </Empty>
  );
  return (
    <Page
      title="API tokens"
      lead="A token acts as you. Send it as a bearer token, as X-Auth-Token, or as the password of HTTP Basic."
      actions={<NewToken />}
    >
      <PagedTable label="API tokens" list={useList("/api/tokens")} columns={columns} empty={empty} />
    </Page>
  );
}
