import { BriefcaseBusiness, Plus } from "lucide-react";
import { Link, useNavigate } from "react-router";
import { api, type Schemas } from "../../api/client";
import { useList } from "../../api/queries";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { TextArea, TextField } from "../../ui/Fields";
import { Time } from "../../ui/Figures";
import type { Values } from "../../ui/Form";
import { Page } from "../../ui/Page";
import { Stamp } from "../../ui/Stamp";
import { Empty } from "../../ui/States";
import { type Column, PagedTable } from "../../ui/Table";

export type Job = Schemas["JobPosting"];

export function JobFields({ job }: { job?: Job }) {
  return (
    <>
      <TextField label="Title" name="title" required maxLength={200} defaultValue={job?.title} />
      <TextArea
        label="Description"
        name="description"
        rows={5}
        maxLength={10_000}
        placeholder="Optional"
        defaultValue={job?.description}
      />
    </>
  );
}

export const jobOf = (values: Values) => ({ title: values.text("title"), description: values.text("description") });

const columns: Column<Job>[] = [
  { title: "Job", cell: (job) => <Link to={job.id}>{job.title}</Link> },
  { title: "Status", cell: (job) => <Stamp>{job.status}</Stamp> },
  { title: "Created", cell: (job) => <Time at={job.created_at} /> },
  { title: "Candidates", kind: "numeric", cell: (job) => job.application_count },
];

export function JobsPage() {
  const navigate = useNavigate();
  const create = (
    <FormDialog
      title="New job"
      trigger={
        <Button look="primary" icon={Plus}>
          New job
        </Button>
      }
      submit="Create job"
      action={(values) => api.post("/api/employer/jobs", { body: jobOf(values) })}
      onDone={(job) => navigate(job.id)}
    >
      <JobFields />
    </FormDialog>
  );
  const empty = (
    <Empty icon={BriefcaseBusiness} title="No jobs yet">
      Create one, invite candidates to it, and assign them a challenge.
    </Empty>
  );
  return (
    <Page title="Jobs" lead="Open a job to invite candidates and assign challenges." actions={create}>
      <PagedTable label="Jobs" list={useList("/api/employer/jobs")} columns={columns} empty={empty} />
    </Page>
  );
}
