import { useList } from "../../api/queries";
import { Page } from "../../ui/Page";
import { ShowMore } from "../../ui/Table";
import { Pipeline, PipelineFilters, usePipelineFilters } from "../employer/Pipeline";

export function AllAssessmentsPage() {
  const list = useList("/api/admin/code-assessments", { query: { ...usePipelineFilters(), limit: 100 } });
  return (
    <Page title="All assessments" lead="Of every organisation. Only a candidate's employer reads the dossier.">
      <PipelineFilters />
      <Pipeline forAdmin list={list} />
      <ShowMore list={list} />
    </Page>
  );
}
