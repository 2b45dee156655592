import { Download, SearchX } from "lucide-react";
import { useEffect } from "react";
import { useGet } from "../../api/queries";
import { useParam } from "../../lib/address";
import { words } from "../../lib/format";
import { SearchFilter, SelectFilter, wordOptions } from "../../ui/Filters";
import { Markdown } from "../../ui/Markdown";
import { Card, Page } from "../../ui/Page";
import { Empty, Loaded } from "../../ui/States";
import { type Document, type Operation, operationsOf } from "./openapi";
import { OperationView } from "./OperationView";
import "./reference.css";

const groupOf = (operation: Operation): string => operation.tags?.[0] ?? "other";

function Reference({ document }: { document: Document }) {
  const [search] = useParam("q");
  const [group] = useParam("group");
  useEffect(() => window.document.getElementById(location.hash.slice(1))?.scrollIntoView(), []);

  const all = operationsOf(document);
  const found = all.filter(
    (one) =>
      (!group || groupOf(one) === group) &&
      `${one.method} ${one.path} ${one.summary}`.toLowerCase().includes(search.toLowerCase()),
  );
  return (
    <>
      {document.info.description && <Markdown>{document.info.description}</Markdown>}
      <div className="filters">
        <SearchFilter name="q" label="Search operations" />
        <SelectFilter name="group" label="Group" options={wordOptions([...new Set(all.map(groupOf))])} />
      </div>
      {found.length === 0 && <Empty icon={SearchX} title="No operation matches" />}
      {[...Map.groupBy(found, groupOf)].map(([name, operations]) => (
        <Card key={name} title={words(name)}>
          <div className="ruled">
            {operations.map((operation) => (
              <OperationView key={operation.method + operation.path} document={document} operation={operation} />
            ))}
          </div>
        </Card>
      ))}
    </>
  );
}

export function ReferencePage() {
  const query = useGet("/openapi.json");
  return (
    <Page
      title="API reference"
      actions={
        <a className="button" href="/openapi.json" download>
          <Download />
          OpenAPI document
        </a>
      }
    >
      <Loaded query={query}>{(document) => <Reference document={document as unknown as Document} />}</Loaded>
    </Page>
  );
}
