import { useGet } from "../../api/queries";
import { words } from "../../lib/format";
import { languageTitle } from "../../lib/languages";
import { Bar, Facts, Stats, Time } from "../../ui/Figures";
import { Card, Page } from "../../ui/Page";
import { Loaded, Notice } from "../../ui/States";

const useRunners = () => useGet("/api/admin/runners", {}, { poll: () => 5000 });

export function RunnerHealth({ ready, reason }: { ready: boolean; reason: string | null }) {
  if (ready)
    return (
      <Notice tone="good">
        <strong>Runners are healthy.</strong> Code is being accepted and graded.
      </Notice>
    );
  return (
    <Notice tone="bad">
      <strong>Failing closed: no code runs.</strong> {reason}
    </Notice>
  );
}

export function RunnersPage() {
  return (
    <Page title="Runners" lead="The processes that run code. Where they cannot isolate it, they run nothing.">
      <Loaded query={useRunners()}>
        {(health) => (
          <>
            <RunnerHealth ready={health.is_ready} reason={health.fail_closed_reason} />
            <Stats
              of={{
                Mode: words(health.mode),
                Slots: health.slots,
                "Queue depth": health.queue_depth,
                Judge0: health.judge0_configured ? "In use" : "Not used",
              }}
            />
            <div className="columns">
              {health.runners.map((runner) => (
                <Card key={runner.id} title={runner.host}>
                  <Bar total={runner.slots} parts={{ info: runner.busy }} />
                  <Facts
                    of={{
                      "Busy slots": `${runner.busy} of ${runner.slots}`,
                      Isolation: runner.isolation,
                      "Last seen": <Time at={runner.seen_at} />,
                    }}
                  />
                  <h3>Toolchains</h3>
                  <Facts
                    of={Object.fromEntries(
                      runner.languages.map(({ name, toolchain }) => [languageTitle(name), toolchain]),
                    )}
                  />
                </Card>
              ))}
            </div>
          </>
        )}
      </Loaded>
    </Page>
  );
}
