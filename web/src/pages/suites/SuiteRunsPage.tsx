import { Play, Trophy } from "lucide-react";
import { Link, useNavigate } from "react-router";
import { api, type Schemas } from "../../api/client";
import { useGet, useList } from "../../api/queries";
import { count, number } from "../../lib/format";
import { type Language, LANGUAGES, languageTitle } from "../../lib/languages";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Check, Choices, Select, TextField } from "../../ui/Fields";
import { Bar, Time } from "../../ui/Figures";
import type { Values } from "../../ui/Form";
import { Page } from "../../ui/Page";
import { Stamp } from "../../ui/Stamp";
import { Empty } from "../../ui/States";
import { type Column, PagedTable, TwoLines } from "../../ui/Table";
import { countOptions } from "../evaluation/Catalogue";
import { modelChoice, ModelFields } from "../evaluation/ModelFields";

export type SuiteRun = Schemas["SuiteRun"];

export function RunProgress({ run: { total, done, passed, faults } }: { run: SuiteRun }) {
  return (
    <div className="stack tight">
      <Bar total={total} parts={{ good: passed, bad: done - passed - faults, warn: faults }} />
      <span className="muted small">
        {done < total && `${number(done)} of `}
        {count(total, "sample")}, {number(passed)} passed{faults > 0 && `, ${number(faults)} lost to faults`}
      </span>
    </div>
  );
}

function start(values: Values) {
  const languages = values.all<Language>("language");
  const tasks = {
    suite: values.optional("suite"),
    tag: values.optional("tag"),
    languages: languages.length ? languages : undefined,
  };
  return api.post("/api/suite-runs", {
    body: {
      ...modelChoice(values),
      ...tasks,
      name: values.optional("name"),
      samples_per_task: values.number("samples"),
    },
  });
}

function NewRun() {
  const navigate = useNavigate();
  const facets = useGet("/api/challenges/facets").data;
  return (
    <FormDialog
      wide
      title="New suite run"
      trigger={
        <Button look="primary" icon={Play}>
          New suite run
        </Button>
      }
      submit="Start the run"
      action={start}
      onDone={({ id }) => navigate(id)}
    >
      <div className="columns narrow">
        <TextField label="Name" name="name" maxLength={200} placeholder="Optional" />
        <Select
          label="Suite"
          name="suite"
          options={[{ value: "", label: "Every challenge" }, ...countOptions(facets?.suites)]}
        />
        <Select label="Tag" name="tag" options={[{ value: "", label: "Any tag" }, ...countOptions(facets?.tags)]} />
        <TextField label="Samples of each task" name="samples" type="number" min={1} max={1000} placeholder="1" />
      </div>
      <Choices legend="Languages (none ticked means each challenge's own)">
        {LANGUAGES.map((language) => (
          <Check key={language} name="language" value={language} label={languageTitle(language)} />
        ))}
      </Choices>
      <ModelFields />
    </FormDialog>
  );
}

const columns: Column<SuiteRun>[] = [
  {
    title: "Run",
    cell: (run) => (
      <TwoLines below={run.models.join(", ")}>
        <Link to={run.id}>{run.name}</Link>
      </TwoLines>
    ),
  },
  { title: "Status", cell: (run) => <Stamp>{run.status}</Stamp> },
  {
    title: "Started",
    cell: (run) => (
      <TwoLines below={run.user_name}>
        <Time at={run.created_at} />
      </TwoLines>
    ),
  },
  { title: "Samples", kind: "broad", cell: (run) => <RunProgress run={run} /> },
];

export function SuiteRunsPage() {
  const runs = useList("/api/suite-runs", {}, { poll: (rows) => rows.some((run) => !run.is_final) && 2000 });
  const empty = (
    <Empty icon={Trophy} title="No suite runs yet">
      Start one with the demo models to see how it works. They need no key.
    </Empty>
  );
  return (
    <Page title="Suite runs" lead="Several models on many challenges, all held to one yardstick." actions={<NewRun />}>
      <PagedTable label="Suite runs" list={runs} columns={columns} empty={empty} />
    </Page>
  );
}
