import { Play } from "lucide-react";
import { api } from "../../api/client";
import { useLive } from "../../api/queries";
import { useRouteId } from "../../lib/address";
import { dateTime, duration } from "../../lib/format";
import { Button, LinkButton } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { TextArea } from "../../ui/Fields";
import { Facts } from "../../ui/Figures";
import { Card, LoadedPage, Page } from "../../ui/Page";
import { Stamp } from "../../ui/Stamp";
import { Sitting } from "../assessment/Sitting";
import { Countdown } from "./Countdown";
import { LockedAssessment } from "./LockedAssessment";
import { type Assessment, Disclosure, OpenAssessment } from "./OpenAssessment";

const back: [string, string] = ["Assessments", "/candidate/assessments"];

function ExtraTime({ assessment: { id, is_extra_time_requested } }: { assessment: Assessment }) {
  if (is_extra_time_requested) return <Stamp tone="info">extra time requested</Stamp>;
  return (
    <FormDialog
      title="Ask for extra time"
      description="The employer decides. The clock keeps running meanwhile."
      trigger={<Button>Ask for extra time</Button>}
      submit="Send the request"
      done="Request sent"
      action={(values) =>
        api.post("/api/candidate/code-assessments/{id}/extra-time", { id, body: { reason: values.optional("reason") } })
      }
    >
      <TextArea label="Reason" name="reason" maxLength={1000} placeholder="Optional" />
    </FormDialog>
  );
}

function BeforeStart({ assessment }: { assessment: Assessment }) {
  const allowed = duration((assessment.duration_minutes ?? 0) * 60_000);
  return (
    <div className="columns">
      <Card title="This assessment is timed">
        <p>You see the task once you start. From then on the clock runs on the server, even if you close this page.</p>
        <Facts
          of={{
            "Time allowed": allowed,
            Challenges: assessment.sitting.length,
            "Finish by": dateTime(assessment.due_at),
          }}
        />
        <div className="row">
          <FormDialog
            title="Start the clock?"
            description={`You will have ${allowed}. It cannot be paused.`}
            trigger={
              <Button look="primary" icon={Play}>
                Start
              </Button>
            }
            submit="Start the clock"
            action={() => api.post("/api/candidate/code-assessments/{id}/start", { id: assessment.id })}
          />
          <LinkButton to="/candidate/practice">Practise first</LinkButton>
        </div>
      </Card>
      <Card title="What is recorded">
        <Disclosure assessment={assessment} />
      </Card>
    </div>
  );
}

function Body({ assessment }: { assessment: Assessment }) {
  if (assessment.is_locked) return <LockedAssessment assessment={assessment} />;
  return assessment.task ? (
    <OpenAssessment assessment={assessment} task={assessment.task} />
  ) : (
    <BeforeStart assessment={assessment} />
  );
}

export function AssessmentPage() {
  const query = useLive(
    "/api/candidate/code-assessments/{id}",
    useRouteId(),
    (now) => !now.is_locked || now.is_grading,
  );
  return (
    <LoadedPage title="Assessment" back={back} query={query}>
      {(assessment) => {
        const working = !assessment.is_locked && assessment.task !== null;
        const actions = assessment.is_locked ? (
          <Stamp>{assessment.status}</Stamp>
        ) : (
          <>
            <ExtraTime assessment={assessment} />
            {working && <Countdown deadline={assessment.deadline_at} />}
          </>
        );
        return (
          <Page
            title={assessment.challenge_title}
            lead={`${assessment.job_title} at ${assessment.organisation_name}`}
            back={back}
            wide={working}
            actions={actions}
          >
            <Sitting parts={assessment.sitting} base="/candidate/assessments" />
            <Body key={assessment.id} assessment={assessment} />
          </Page>
        );
      }}
    </LoadedPage>
  );
}
