import { UserPlus } from "lucide-react";
import { api } from "../../api/client";
import { useList } from "../../api/queries";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Page } from "../../ui/Page";
import { PagedTable } from "../../ui/Table";
import { InviteeFields, personColumns, SentLink } from "../account/people";

export function ColleaguesPage() {
  const invite = (
    <FormDialog
      title="Invite a colleague"
      trigger={
        <Button look="primary" icon={UserPlus}>
          Invite a colleague
        </Button>
      }
      submit="Invite"
      action={(values) =>
        api.post("/api/invitations", { body: { email: values.text("email"), name: values.optional("name") } })
      }
      result={(sent) => <SentLink {...sent} />}
    >
      <InviteeFields />
    </FormDialog>
  );
  return (
    <Page title="Colleagues" lead="They share your jobs, candidates and private challenges." actions={invite}>
      <PagedTable label="Colleagues" list={useList("/api/colleagues")} columns={personColumns} />
    </Page>
  );
}
