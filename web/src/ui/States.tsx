import { CircleAlert, CircleCheck, Inbox, Info, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./Button";
import type { Tone } from "./Stamp";

const icons = { neutral: Info, info: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

export function Notice({ tone = "info", icon, children }: { tone?: Tone; icon?: LucideIcon; children: ReactNode }) {
  const Icon = icon ?? icons[tone];
  return (
    <div className="notice" data-tone={tone} role={tone === "bad" ? "alert" : undefined}>
      <Icon />
      <div>{children}</div>
    </div>
  );
}

interface EmptyProps {
  title: string;
  icon?: LucideIcon;
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ title, icon: Icon = Inbox, children, action }: EmptyProps) {
  return (
    <div className="state">
      <Icon />
      <strong>{title}</strong>
      {children && <p className="muted">{children}</p>}
      {action}
    </div>
  );
}

export function Loading() {
  return (
    <div className="skeleton" role="status" aria-busy="true">
      <span className="unseen">Loading</span>
      <i />
      <i />
      <i />
    </div>
  );
}

export interface Pending<T> {
  data: T | undefined;
  error: Error | null;
  refetch: () => unknown;
}

/** A query's three states. What has loaded stays on screen when a refresh fails. */
export function Loaded<T>({ query, children }: { query: Pending<T>; children: (data: T) => ReactNode }) {
  if (query.data !== undefined) return children(query.data);
  if (!query.error) return <Loading />;
  return (
    <div role="alert">
      <Empty
        title="This could not be loaded"
        icon={CircleAlert}
        action={<Button onClick={() => query.refetch()}>Try again</Button>}
      >
        {query.error.message}
      </Empty>
    </div>
  );
}
