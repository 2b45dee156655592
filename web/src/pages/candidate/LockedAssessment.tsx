import { EyeOff, Lock } from "lucide-react";
import { useEffect } from "react";
import { CodeView } from "../../code/CodeView";
import { dateTime } from "../../lib/format";
import { Card } from "../../ui/Page";
import { Notice } from "../../ui/States";
import { Tabs } from "../../ui/Tabs";
import { AttemptFacts, AttemptTimeline, FlagsCard, RubricCard, ScoreCard } from "../assessment/AttemptParts";
import { flagMarks, RunView } from "../assessment/RunView";
import { TaskView } from "../assessment/TaskView";
import { forgetWork } from "./draft";
import { type Assessment, Disclosure } from "./OpenAssessment";

export function LockedAssessment({ assessment }: { assessment: Assessment }) {
  const { id, task, attempts, status } = assessment;
  const result = attempts.find((attempt) => attempt.is_trusted) ?? attempts[0];
  const expired = status === "EXPIRED";
  // Expired work may be reopened, and what never reached the server would then still be wanted.
  useEffect(() => (expired ? undefined : forgetWork(id)), [id, expired]);
  return (
    <>
      <Notice tone={expired ? "warn" : "good"} icon={Lock}>
        {expired ? (
          <>
            <strong>Time ran out on {dateTime(assessment.deadline_at)}.</strong>{" "}
            {assessment.draft && "Your last saved draft goes to the employer. "}
            {assessment.organisation_name} can reopen the assessment.
          </>
        ) : (
          <>
            <strong>Submitted and locked.</strong> {assessment.organisation_name} can now review your work.
          </>
        )}
      </Notice>
      {result && task && (
        <div className="with-aside">
          <div className="stack">
            <ScoreCard attempt={result}>
              <Notice tone="neutral" icon={EyeOff}>
                <span className="small">{assessment.hidden_notice}</span>
              </Notice>
            </ScoreCard>
            <RubricCard rubric={result.rubric} />
            <Tabs
              label="Your submission"
              tabs={{
                Code: (
                  <CodeView
                    title="Your code"
                    code={result.code}
                    language={result.language}
                    marks={flagMarks(result.risk_flags)}
                  />
                ),
                "Visible tests": result.run && (
                  <Card>
                    <RunView run={result.run} task={task} />
                  </Card>
                ),
                Statement: (
                  <Card>
                    <TaskView task={task} language={result.language} />
                  </Card>
                ),
              }}
            />
          </div>
          <div className="stack">
            <FlagsCard flags={result.risk_flags} />
            <AttemptFacts attempt={result} />
            <Card title="Attempts">
              <AttemptTimeline attempts={attempts} />
            </Card>
            <Card title="What was recorded">
              <Disclosure assessment={assessment} />
            </Card>
          </div>
        </div>
      )}
    </>
  );
}
