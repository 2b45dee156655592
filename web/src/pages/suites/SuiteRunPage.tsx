import { api } from "../../api/client";
import { useLive } from "../../api/queries";
import { useRouteId } from "../../lib/address";
import { count } from "../../lib/format";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Time } from "../../ui/Figures";
import { LoadedPage, Page } from "../../ui/Page";
import { Stamp } from "../../ui/Stamp";
import { Tabs } from "../../ui/Tabs";
import { Grid } from "./Grid";
import { Leaderboard } from "./Leaderboard";
import { Samples } from "./Samples";
import { RunProgress } from "./SuiteRunsPage";
import { TwoModels } from "./TwoModels";

const back: [string, string] = ["Suite runs", "/suite-runs"];

export function SuiteRunPage() {
  const id = useRouteId();
  const cancel = (
    <FormDialog
      title="Stop this run?"
      description="Samples that have a result are kept."
      trigger={<Button look="danger">Stop</Button>}
      submit="Stop the run"
      danger
      action={() => api.post("/api/suite-runs/{id}/cancel", { id })}
    />
  );
  return (
    <LoadedPage title="Suite run" back={back} query={useLive("/api/suite-runs/{id}", id, (now) => !now.is_final)}>
      {(run) => (
        <Page
          title={run.name}
          back={back}
          lead={
            <>
              {count(run.models.length, "model")} on {count(run.tasks, "task")}, {count(run.samples_per_task, "sample")}{" "}
              each. Started by {run.user_name}, <Time at={run.created_at} />.
            </>
          }
          actions={
            <>
              <span role="status">
                <Stamp>{run.status}</Stamp>
              </span>
              {!run.is_final && cancel}
            </>
          }
        >
          <RunProgress run={run} />
          <Tabs
            label="Views of the run"
            tabs={{
              Leaderboard: <Leaderboard run={run} />,
              Tasks: <Grid run={run} />,
              "Side by side": <TwoModels run={run} />,
              Samples: <Samples run={run} />,
            }}
          />
        </Page>
      )}
    </LoadedPage>
  );
}
