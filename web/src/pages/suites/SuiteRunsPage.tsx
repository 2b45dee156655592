import { Play, Trophy } from "lucide-react";
import { useState } from "react";
import { Link, useNavigate } from "react-router";
import { api, type Schemas } from "../../api/client";
import { useGet, useList, useWholeList } from "../../api/queries";
import { count, number } from "../../lib/format";
import { type Language, LANGUAGES, languageTitle } from "../../lib/languages";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Check, Choices, Select, TextField } from "../../ui/Fields";
import { Bar, Time } from "../../ui/Figures";
import type { Values } from "../../ui/Form";
import { Page } from "../../ui/Page";
import { Stamp } from "../../ui/Stamp";
import { Empty, Loaded } from "../../ui/States";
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

async function start(values: Values) {
  const languages = values.all<Language>("language");
  const tasks = {
    suite: values.optional("suite"),
    tag: values.optional("tag"),
    languages: languages.length ? languages : undefined,
  };
  const picked = values.all("challenge");
  if (!tasks.suite && picked.length === 0) throw new Error("Pick at least one challenge.");
  return api.post("/api/suite-runs", {
    body: {
      ...modelChoice(values),
      ...tasks,
      challenge_ids: tasks.suite ? undefined : picked,
      name: values.optional("name"),
      samples_per_task: values.number("samples"),
    },
  });
}

function ChallengeChoice({ tag }: { tag: string }) {
  const challenges = useWholeList("/api/challenges", { query: { tag: tag || undefined, limit: 500 } });
  return (
    <Loaded query={challenges}>
      {(all) => (
        <Choices long legend="Challenges">
          {all.map(({ id, title }) => (
            <Check key={id} name="challenge" value={id} label={title} defaultChecked={tag !== ""} />
          ))}
        </Choices>
      )}
    </Loaded>
  );
}

function TaskFields() {
  const facets = useGet("/api/challenges/facets").data;
  const suites = countOptions(facets?.suites);
  const [chosen, setSuite] = useState<string>();
  const [tag, setTag] = useState("");
  const suite = chosen ?? suites[0]?.value ?? "";
  return (
    <>
      <div className="columns narrow">
        <Select
          label="Suite"
          name="suite"
          options={[...suites, { value: "", label: "Challenges that I pick" }]}
          value={suite}
          onChange={({ target }) => setSuite(target.value)}
        />
        <Select
          label="Tag"
          name="tag"
          options={[{ value: "", label: "Any tag" }, ...countOptions(facets?.tags)]}
          value={tag}
          onChange={({ target }) => setTag(target.value)}
        />
        <TextField label="Samples of each task" name="samples" type="number" min={1} max={1000} placeholder="1" />
      </div>
      {facets && !suite && <ChallengeChoice key={tag} tag={tag} />}
    </>
  );
}

function NewRun() {
  const navigate = useNavigate();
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
      <TextField label="Name" name="name" maxLength={200} placeholder="Optional" />
      <TaskFields />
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
