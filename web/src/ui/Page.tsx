import { ArrowLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { Loaded, type Pending } from "./States";

interface PageProps {
  title: string;
  lead?: ReactNode;
  back?: [label: string, to: string];
  actions?: ReactNode;
  wide?: boolean;
  children: ReactNode;
}

export function Page({ title, lead, back, actions, wide, children }: PageProps) {
  return (
    <div className={wide ? "page wide" : "page"}>
      <title>{`${title} · assay`}</title>
      <header className="page-head">
        <div className="stack tight">
          {back && (
            <Link className="back" to={back[1]}>
              <ArrowLeft />
              {back[0]}
            </Link>
          )}
          <h1>{title}</h1>
          {lead && <div className="page-lead">{lead}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

/** For a page whose heading comes from its data: until that is here, a page with the given title stands in. */
export function LoadedPage<T>({
  query,
  children,
  ...page
}: Pick<PageProps, "title" | "back"> & { query: Pending<T>; children: (data: T) => ReactNode }) {
  if (query.data !== undefined) return children(query.data);
  return (
    <Page {...page}>
      <Loaded query={query}>{children}</Loaded>
    </Page>
  );
}

interface SectionProps {
  title?: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, actions, children, className = "stack" }: SectionProps & { className?: string }) {
  return (
    <section className={className}>
      {title && (
        <header className="row spread">
          <h2>{title}</h2>
          {actions && <div className="row">{actions}</div>}
        </header>
      )}
      {children}
    </section>
  );
}

export function Card(props: SectionProps) {
  return <Section className="card" {...props} />;
}

export function Disclosure({ summary, open, children }: { summary: ReactNode; open?: boolean; children: ReactNode }) {
  return (
    <details className="disclosure" open={open}>
      <summary>{typeof summary === "string" ? <strong className="grow">{summary}</strong> : summary}</summary>
      <div className="stack">{children}</div>
    </details>
  );
}
