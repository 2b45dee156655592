import { Download, Plus, Puzzle, Upload } from "lucide-react";
import { Link } from "react-router";
import { api, type Query, type Reply, type Schemas } from "../../api/client";
import { useGet, useList } from "../../api/queries";
import { useUser } from "../../api/session";
import { useFilters } from "../../lib/address";
import { download } from "../../lib/download";
import { count, words } from "../../lib/format";
import { languageOptions, languagesText } from "../../lib/languages";
import { ActionButton } from "../../ui/ActionButton";
import { Button, LinkButton } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Select, TextField } from "../../ui/Fields";
import { SearchFilter, SelectFilter, wordOptions } from "../../ui/Filters";
import { Page } from "../../ui/Page";
import { Tags } from "../../ui/Stamp";
import { Empty, Notice } from "../../ui/States";
import { type Column, PagedTable, TwoLines } from "../../ui/Table";

export const kindTitles = { cases: "Input and output", unit: "Unit tests", script: "Script" };

export const visibilityOptions = [
  { value: "private", label: "My organisation" },
  { value: "public", label: "Everyone on this server" },
];

export const countOptions = (counts: Schemas["Counts"] = []) =>
  counts.filter(({ name }) => name).map(({ name, count: amount }) => ({ value: name, label: `${name} (${amount})` }));

const columns: Column<Schemas["ChallengeSummary"]>[] = [
  {
    title: "Challenge",
    cell: (one) => (
      <TwoLines below={languagesText(one.languages)}>
        <Link to={`/challenges/${one.id}`}>{one.title}</Link>
      </TwoLines>
    ),
  },
  { title: "Tags", kind: "broad", cell: (one) => one.tags.length > 0 && <Tags names={one.tags} /> },
  { title: "Tests", cell: (one) => kindTitles[one.kind] },
  { title: "Visibility", cell: (one) => <TwoLines below={one.suite}>{words(one.visibility)}</TwoLines> },
];

function Imported({ suite, challenges, skipped }: Reply<"post", "/api/challenges/import">) {
  return (
    <>
      <Notice tone="good">
        {count(challenges.length, "challenge")} imported into {suite}.
      </Notice>
      {skipped.length > 0 && (
        <Notice tone="warn">
          Skipped:
          <ul>
            {skipped.map(({ name, reason }) => (
              <li key={name}>
                {name}: {reason}
              </li>
            ))}
          </ul>
        </Notice>
      )}
    </>
  );
}

function ImportDialog() {
  return (
    <FormDialog
      title="Import challenges"
      description="HumanEval, MBPP, MultiPL-E or assay's own JSON Lines, gzipped or not; or a zip or tar of challenge folders, Exercism exercises or ICPC packages."
      trigger={<Button icon={Upload}>Import</Button>}
      submit="Import"
      action={(values) =>
        api.post("/api/challenges/import", {
          file: values.file("file"),
          query: { suite: values.text("suite"), visibility: values.text<Schemas["Visibility"]>("visibility") },
        })
      }
      result={(imported) => <Imported {...imported} />}
    >
      <TextField label="File" name="file" type="file" required />
      <TextField label="Suite" name="suite" required maxLength={200} hint="A name to find and run them by." />
      <Select label="Visible to" name="visibility" options={visibilityOptions} />
    </FormDialog>
  );
}

export function CataloguePage() {
  const query = useFilters<Query<"/api/challenges">>("q", "language", "tag", "suite", "kind", "visibility", "archived");
  const facets = useGet("/api/challenges/facets").data;
  const visibilities = ["private", "public", ...(useUser().role === "member" ? [] : ["reserved"])];
  const { q, language, tag, suite, visibility } = query;
  async function exportOwn(): Promise<void> {
    const lines = await api.blob("/api/challenges/export", { query: { q, language, tag, suite, visibility } });
    if (lines.size === 0) throw new Error("None of these challenges is your own, so there is nothing to export.");
    download("challenges.jsonl", lines);
  }
  const actions = (
    <>
      <ActionButton icon={Download} action={exportOwn}>
        Export
      </ActionButton>
      <ImportDialog />
      <LinkButton look="primary" icon={Plus} to="/challenges/new">
        New challenge
      </LinkButton>
    </>
  );
  const filtered = Object.keys(query).length > 0;
  const empty = filtered ? (
    <Empty
      icon={Puzzle}
      title="No challenge matches"
      action={<LinkButton to="/challenges">Clear the filters</LinkButton>}
    />
  ) : (
    <Empty icon={Puzzle} title="No challenges yet">
      Write one, or import a suite.
    </Empty>
  );
  return (
    <Page title="Challenges" lead="Each is a prompt with real tests. Open one to run a model on it." actions={actions}>
      <div className="filters many">
        <SearchFilter name="q" label="Search challenges" />
        <SelectFilter name="language" label="Language" options={languageOptions()} />
        <SelectFilter name="tag" label="Tag" options={countOptions(facets?.tags)} />
        <SelectFilter name="suite" label="Suite" options={countOptions(facets?.suites)} />
        <SelectFilter
          name="kind"
          label="Kind"
          options={Object.entries(kindTitles).map(([value, label]) => ({ value, label }))}
        />
        <SelectFilter name="visibility" label="Visibility" options={wordOptions(visibilities)} />
        <SelectFilter name="archived" label="State" unset="In use" options={[{ value: "true", label: "Archived" }]} />
      </div>
      <PagedTable
        label="Challenges"
        list={useList("/api/challenges", { query: { ...query, limit: 50 } })}
        columns={columns}
        empty={empty}
      />
    </Page>
  );
}
