import { SearchX } from "lucide-react";
import { Link } from "react-router";
import type { Query } from "../../api/client";
import { type Item, useList } from "../../api/queries";
import { useFilters } from "../../lib/address";
import { dateTime, NONE } from "../../lib/format";
import { Button, LinkButton } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Facts } from "../../ui/Figures";
import { SearchFilter } from "../../ui/Filters";
import { Page } from "../../ui/Page";
import { Empty } from "../../ui/States";
import { type Column, PagedTable } from "../../ui/Table";

type Entry = Item<"/api/admin/audit">;

const filterBy = (name: string, value: string) => ({ search: new URLSearchParams({ [name]: value }).toString() });

function Details({ entry }: { entry: Entry }) {
  const details = Object.entries(entry.details ?? {}).map(([name, value]) => [
    name,
    typeof value === "string" ? value : JSON.stringify(value),
  ]);
  return (
    <Dialog title={entry.action} trigger={<Button look="compact">Details</Button>}>
      <Facts
        of={{
          When: dateTime(entry.created_at),
          Who: entry.actor_name,
          Subject: entry.subject,
          Request: entry.request_id,
        }}
      />
      {details.length > 0 && (
        <>
          <h3>What was recorded</h3>
          <Facts of={Object.fromEntries(details)} />
        </>
      )}
    </Dialog>
  );
}

const columns: Column<Entry>[] = [
  {
    title: "Action",
    cell: ({ action }) => (
      <Link className="mono" to={filterBy("action", action)}>
        {action}
      </Link>
    ),
  },
  {
    title: "Who",
    cell: ({ actor_id, actor_name }) =>
      actor_id ? (
        <Link className="subtle" to={filterBy("actor_id", actor_id)}>
          {actor_name ?? actor_id}
        </Link>
      ) : (
        "The server"
      ),
  },
  { title: "When", cell: (entry) => dateTime(entry.created_at) },
  {
    title: "Subject",
    kind: "broad",
    cell: ({ subject }) =>
      subject ? (
        <Link className="mono subtle" to={filterBy("subject", subject)}>
          {subject}
        </Link>
      ) : (
        NONE
      ),
  },
  { title: "", cell: (entry) => <Details entry={entry} /> },
];

export function AuditPage() {
  const query = useFilters<Query<"/api/admin/audit">>("action", "subject", "actor_id");
  const showAll = Object.keys(query).length > 0 && <LinkButton to="/admin/audit">Show everything</LinkButton>;
  return (
    <Page title="Audit log" lead="Who did what, and when. Entries are only ever added." actions={showAll}>
      <div className="filters">
        <SearchFilter name="action" label="Exact action" />
        <SearchFilter name="subject" label="Exact subject" />
      </div>
      <PagedTable
        label="Audit log"
        list={useList("/api/admin/audit", { query })}
        columns={columns}
        empty={<Empty icon={SearchX} title="No entry matches" />}
      />
    </Page>
  );
}
