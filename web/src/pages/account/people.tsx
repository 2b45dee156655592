import type { Schemas } from "../../api/client";
import type { User } from "../../api/session";
import { words } from "../../lib/format";
import { CopyField } from "../../ui/Copy";
import { TextField } from "../../ui/Fields";
import { Time } from "../../ui/Figures";
import { Stamp } from "../../ui/Stamp";
import { Notice } from "../../ui/States";
import { type Column, TwoLines } from "../../ui/Table";

export const personColumns: Column<User>[] = [
  {
    title: "Name",
    cell: (user) => (
      <TwoLines below={user.email}>
        <strong>{user.name}</strong>
      </TwoLines>
    ),
  },
  { title: "Role", cell: (user) => words(user.role) },
  {
    title: "State",
    cell: (user) => <Stamp>{user.is_disabled ? "disabled" : user.has_password ? "active" : "invited"}</Stamp>,
  },
  { title: "Added", cell: (user) => <Time at={user.created_at} /> },
];

export function InviteeFields() {
  return (
    <>
      <TextField label="Email" name="email" type="email" autoComplete="off" required maxLength={254} />
      <TextField label="Name" name="name" autoComplete="off" placeholder="Optional" maxLength={200} />
    </>
  );
}

/** What to do with a new invitation or reset link. */
export function SentLink({ link, is_mailed }: Pick<Schemas["UserLink"], "link" | "is_mailed">) {
  if (!link) return <Notice>They have an account already, and can sign in as before.</Notice>;
  return (
    <>
      <Notice tone={is_mailed ? "good" : "info"}>
        {is_mailed ? "The link is on its way by mail." : "Send them this link yourself."} It works once.
      </Notice>
      <CopyField label="Link" value={link} />
    </>
  );
}
