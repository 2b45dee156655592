import { UserPlus } from "lucide-react";
import { Link } from "react-router";
import { api, type Schemas } from "../../api/client";
import { useGet, useList } from "../../api/queries";
import { useRouteId } from "../../lib/address";
import { count } from "../../lib/format";
import { Button } from "../../ui/Button";
import { Dialog, FormDialog } from "../../ui/Dialog";
import { Select, TextField } from "../../ui/Fields";
import { Time } from "../../ui/Figures";
import { wordOptions } from "../../ui/Filters";
import { Form } from "../../ui/Form";
import { LoadedPage, Page, Section } from "../../ui/Page";
import { Stamp } from "../../ui/Stamp";
import { Empty } from "../../ui/States";
import { type Column, PagedTable, TwoLines } from "../../ui/Table";
import { SentLink } from "../account/people";
import { CandidateData } from "../assessment/CandidateData";
import { AssignDialog } from "./AssignDialog";
import { type Job, JobFields, jobOf } from "./JobsPage";

type Application = Schemas["Application"];

const back: [string, string] = ["Jobs", "/employer/jobs"];
const showLink = (sent: Schemas["InvitedApplication"]) => (
  <SentLink link={sent.invitation_url} is_mailed={sent.is_mailed} />
);

function Manage({ application: { id, candidate_name, status } }: { application: Application }) {
  return (
    <Dialog title={candidate_name} trigger={<Button look="compact">Manage</Button>}>
      <Form
        submit="Save status"
        done="Status saved"
        action={(values) =>
          api.patch("/api/employer/applications/{id}", {
            id,
            body: { status: values.text<Application["status"]>("status") },
          })
        }
      >
        <Select
          label="Status of the application"
          name="status"
          options={wordOptions(["OPEN", "HIRED", "REJECTED", "WITHDRAWN"])}
          defaultValue={status}
          hint="Only an open application can be assigned a challenge."
        />
      </Form>
      <h3>Their data</h3>
      <CandidateData
        whose="this application's"
        read={() => api.get("/api/employer/applications/{id}/export", { id })}
        erase={() => api.delete("/api/employer/applications/{id}", { id })}
      />
    </Dialog>
  );
}

function Actions({ application }: { application: Application }) {
  const { id } = application;
  return (
    <>
      {application.status === "OPEN" && <AssignDialog application={application} />}
      {!application.has_joined && (
        <FormDialog
          title="Make a new invitation link?"
          description="The earlier link stops working."
          trigger={<Button look="compact">New link</Button>}
          submit="Make the link"
          action={() => api.post("/api/employer/applications/{id}/invitation", { id })}
          result={showLink}
        />
      )}
      <Manage application={application} />
    </>
  );
}

const columns: Column<Application>[] = [
  {
    title: "Candidate",
    cell: (one) => (
      <TwoLines below={one.candidate_email}>
        <strong>{one.candidate_name}</strong>
      </TwoLines>
    ),
  },
  { title: "Status", cell: (one) => <Stamp>{one.status}</Stamp> },
  {
    title: "Invitation",
    cell: (one) =>
      one.has_joined ? (
        "Accepted"
      ) : (
        <>
          Made <Time at={one.created_at} />
        </>
      ),
  },
  {
    title: "Assigned",
    cell: (one) =>
      one.assessment_count ? (
        <Link to={`/employer?application_id=${one.id}`}>{count(one.assessment_count, "challenge")}</Link>
      ) : (
        "Nothing yet"
      ),
  },
  { title: "", cell: (one) => <Actions application={one} /> },
];

function JobActions({ job }: { job: Job }) {
  const { id } = job;
  return (
    <>
      <FormDialog
        title="Edit job"
        trigger={<Button>Edit</Button>}
        submit="Save"
        done="Job saved"
        action={(values) =>
          api.patch("/api/employer/jobs/{id}", {
            id,
            body: { ...jobOf(values), status: values.text<Job["status"]>("status") },
          })
        }
      >
        <JobFields job={job} />
        <Select label="Status" name="status" options={wordOptions(["OPEN", "CLOSED"])} defaultValue={job.status} />
      </FormDialog>
      <FormDialog
        title="Invite a candidate"
        trigger={
          <Button look="primary" icon={UserPlus} disabled={job.status === "CLOSED"}>
            Invite a candidate
          </Button>
        }
        submit="Invite"
        action={(values) =>
          api.post("/api/employer/jobs/{id}/applications", {
            id,
            body: { candidate_name: values.text("name"), candidate_email: values.text("email") },
          })
        }
        result={showLink}
      >
        <TextField label="Name" name="name" autoComplete="off" required maxLength={200} />
        <TextField label="Email" name="email" type="email" autoComplete="off" required maxLength={254} />
      </FormDialog>
    </>
  );
}

export function JobPage() {
  const id = useRouteId();
  const applications = useList("/api/employer/applications", { query: { job_id: id } });
  return (
    <LoadedPage title="Job" back={back} query={useGet("/api/employer/jobs/{id}", { id })}>
      {(job) => (
        <Page
          title={job.title}
          back={back}
          lead={
            <p className="plain-text">
              <Stamp>{job.status}</Stamp> {job.description}
            </p>
          }
          actions={<JobActions job={job} />}
        >
          <Section title="Candidates">
            <PagedTable
              label="Candidates"
              list={applications}
              columns={columns}
              empty={
                <Empty icon={UserPlus} title="Nobody is invited yet">
                  Invite a candidate, then assign a challenge.
                </Empty>
              }
            />
          </Section>
        </Page>
      )}
    </LoadedPage>
  );
}
