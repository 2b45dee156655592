import { SearchX, UserPlus } from "lucide-react";
import { useState } from "react";
import { api, type Query } from "../../api/client";
import { useList } from "../../api/queries";
import { type Role, ROLES, type User } from "../../api/session";
import { useFilters } from "../../lib/address";
import { number } from "../../lib/format";
import { Button } from "../../ui/Button";
import { Dialog, FormDialog } from "../../ui/Dialog";
import { Check, type Option, Select, TextField } from "../../ui/Fields";
import { SearchFilter, SelectFilter, wordOptions } from "../../ui/Filters";
import type { Values } from "../../ui/Form";
import { Page } from "../../ui/Page";
import { Empty } from "../../ui/States";
import { type Column, PagedTable } from "../../ui/Table";
import { InviteeFields, personColumns, SentLink } from "../account/people";
import { CandidateData } from "../assessment/CandidateData";
import { useOrganisations } from "./organisations";

function UserActions({ user }: { user: User }) {
  const { id } = user;
  function save(values: Values) {
    const body = {
      name: values.text("name"),
      role: values.text<Role>("role"),
      model_quota: values.number("quota"),
      is_disabled: values.checked("disabled"),
    };
    return api.patch("/api/admin/users/{id}", { id, body });
  }
  return (
    <>
      {user.role === "candidate" && (
        <Dialog
          title={`The data of ${user.name}`}
          description="Their applications and work."
          trigger={<Button look="compact">Data</Button>}
        >
          <CandidateData
            whose="this candidate's"
            read={() => api.get("/api/admin/candidates/{id}/data", { id })}
            erase={() => api.delete("/api/admin/candidates/{id}/data", { id })}
          />
        </Dialog>
      )}
      <FormDialog
        title={`Edit ${user.name}`}
        trigger={<Button look="compact">Edit</Button>}
        submit="Save"
        done="User saved"
        action={save}
      >
        <TextField label="Name" name="name" required maxLength={200} defaultValue={user.name} />
        <Select label="Role" name="role" options={wordOptions(ROLES)} defaultValue={user.role} />
        <TextField
          label="Model quota"
          name="quota"
          type="number"
          min={0}
          required
          defaultValue={user.model_quota}
          hint="Requests that they may still make on the server's provider keys."
        />
        <Check
          label="Disabled"
          name="disabled"
          defaultChecked={user.is_disabled}
          hint="They cannot sign in, and their tokens stop working."
        />
      </FormDialog>
      <FormDialog
        title={`Reset the password of ${user.name}`}
        description="This makes a link with which they choose a new one."
        trigger={<Button look="compact">Reset password</Button>}
        submit="Make the link"
        action={() => api.post("/api/admin/users/{id}/reset-password", { id })}
        result={(sent) => <SentLink {...sent} />}
      />
    </>
  );
}

function OrganisationFields({ organisations }: { organisations: Option[] }) {
  const [chosen, choose] = useState("");
  return (
    <>
      <Select
        label="Organisation"
        name="organisation_id"
        options={[{ value: "", label: "A new one" }, ...organisations]}
        value={chosen}
        onChange={({ target }) => choose(target.value)}
      />
      {!chosen && <TextField label="Name of the new organisation" name="organisation_name" required maxLength={200} />}
    </>
  );
}

function invite(values: Values) {
  const organisation = {
    organisation_id: values.optional("organisation_id"),
    organisation_name: values.optional("organisation_name"),
  };
  return api.post("/api/invitations", {
    body: {
      email: values.text("email"),
      name: values.optional("name"),
      role: values.text<Role>("role"),
      ...organisation,
    },
  });
}

const columns: Column<User>[] = [
  ...personColumns,
  { title: "Organisation", cell: (user) => user.organisation_name },
  { title: "Quota", kind: "numeric", cell: (user) => number(user.model_quota) },
  { title: "", cell: (user) => <UserActions user={user} /> },
];

export function UsersPage() {
  const users = useList("/api/admin/users", {
    query: useFilters<Query<"/api/admin/users">>("q", "role", "organisation_id"),
  });
  const organisations = useOrganisations();
  const action = (
    <FormDialog
      title="Invite a user"
      trigger={
        <Button look="primary" icon={UserPlus}>
          Invite a user
        </Button>
      }
      submit="Invite"
      action={invite}
      result={(sent) => <SentLink {...sent} />}
    >
      <InviteeFields />
      <Select label="Role" name="role" options={wordOptions(ROLES)} />
      <OrganisationFields organisations={organisations} />
    </FormDialog>
  );
  return (
    <Page title="Users" actions={action}>
      <div className="filters">
        <SearchFilter name="q" label="Search users" />
        <SelectFilter name="role" label="Role" options={wordOptions(ROLES)} />
        <SelectFilter name="organisation_id" label="Organisation" options={organisations} />
      </div>
      <PagedTable
        label="Users"
        list={users}
        columns={columns}
        empty={<Empty icon={SearchX} title="No user matches" />}
      />
    </Page>
  );
}
