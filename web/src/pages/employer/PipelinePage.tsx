import { Download, Send } from "lucide-react";
import { api } from "../../api/client";
import { useWholeList } from "../../api/queries";
import { download } from "../../lib/download";
import { ActionButton } from "../../ui/ActionButton";
import { LinkButton } from "../../ui/Button";
import { Stats } from "../../ui/Figures";
import { SearchFilter, SelectFilter } from "../../ui/Filters";
import { Page } from "../../ui/Page";
import { Pipeline, PipelineFilters, usePipelineFilters } from "./Pipeline";

export function PipelinePage() {
  const query = usePipelineFilters();
  const list = useWholeList("/api/employer/code-assessments", { query: { ...query, limit: 200 } });
  const { data: jobs = [] } = useWholeList("/api/employer/jobs", { query: { limit: 200 } });
  const having = (status: string) => list.data?.filter((row) => row.status === status).length;
  const actions = (
    <>
      <ActionButton
        icon={Download}
        action={async () => download("pipeline.csv", await api.blob("/api/employer/pipeline.csv", { query }))}
      >
        Export CSV
      </ActionButton>
      <LinkButton look="primary" icon={Send} to="/employer/jobs">
        Invite or assign
      </LinkButton>
    </>
  );
  return (
    <Page
      title="Pipeline"
      lead="Every assessment of your organisation. Open one to read its dossier and decide."
      actions={actions}
    >
      {list.data && (
        <Stats
          of={{
            "To review": having("SUBMITTED"),
            "In progress": having("IN_PROGRESS"),
            "Not started": having("ASSIGNED"),
            Reviewed: having("REVIEWED"),
          }}
        />
      )}
      <PipelineFilters>
        <SearchFilter name="q" label="Search candidates" />
        <SelectFilter name="job_id" label="Job" options={jobs.map(({ id, title }) => ({ value: id, label: title }))} />
      </PipelineFilters>
      <Pipeline list={list} action={<LinkButton to="/employer/jobs">Go to jobs</LinkButton>} />
    </Page>
  );
}
