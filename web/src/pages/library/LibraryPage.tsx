import { Library, Plus } from "lucide-react";
import { Link } from "react-router";
import type { Schemas } from "../../api/client";
import { useList } from "../../api/queries";
import { NONE, percent } from "../../lib/format";
import { languagesText } from "../../lib/languages";
import { LinkButton } from "../../ui/Button";
import { Page } from "../../ui/Page";
import { Stamp } from "../../ui/Stamp";
import { Empty } from "../../ui/States";
import { type Column, PagedTable, TwoLines } from "../../ui/Table";
import { useArea } from "./area";

const columns: Column<Schemas["CodeChallengeSummary"]>[] = [
  {
    title: "Challenge",
    cell: (one) => (
      <TwoLines below={`${languagesText(one.languages)}${one.is_private ? " · private" : ""}`}>
        <Link to={one.id}>{one.title}</Link>
      </TwoLines>
    ),
  },
  { title: "Status", cell: (one) => <Stamp>{one.status}</Stamp> },
  { title: "Tests", cell: (one) => `${one.visible_case_count} visible, ${one.hidden_case_count} hidden` },
  {
    title: "Best model",
    kind: "numeric",
    cell: ({ model_baseline: models }) =>
      models.length ? percent(Math.max(...models.map((one) => one.passed / one.samples))) : NONE,
  },
  { title: "Version", kind: "numeric", cell: (one) => one.version },
  { title: "Assigned", kind: "numeric", cell: (one) => one.assignment_count },
];

export function LibraryPage() {
  const area = useArea();
  const lead =
    area === "admin"
      ? "Challenges that every employer can assign once they are published."
      : "Challenges that you can assign. Those you write stay private to your organisation.";
  return (
    <Page
      title="Assessment library"
      lead={lead}
      actions={
        <LinkButton look="primary" icon={Plus} to="new">
          New challenge
        </LinkButton>
      }
    >
      <PagedTable
        label="Assessment challenges"
        list={useList(`/api/${area}/code-challenges`)}
        columns={columns}
        empty={<Empty icon={Library} title="The library is empty" />}
      />
    </Page>
  );
}
