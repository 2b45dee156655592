import * as Radix from "@radix-ui/react-tabs";
import type { ReactNode } from "react";
import { useParam } from "../lib/address";

interface Props {
  label: string;
  /** The parameter of the address that holds the choice. */
  param?: string;
  /** Each tab's title and content. Those without content are left out. */
  tabs: Record<string, ReactNode>;
}

const slug = (title: string): string => title.toLowerCase().replaceAll(/[^a-z+]+/g, "-");

export function Tabs({ label, param = "tab", tabs }: Props) {
  const shown = Object.entries(tabs).filter(([, content]) => content);
  const names = shown.map(([title]) => slug(title));
  const [chosen, choose] = useParam(param, names[0]);
  return (
    <Radix.Root className="stack" value={names.includes(chosen) ? chosen : names[0]} onValueChange={choose}>
      <Radix.List className="tab-list" aria-label={label}>
        {shown.map(([title]) => (
          <Radix.Trigger key={title} value={slug(title)}>
            {title}
          </Radix.Trigger>
        ))}
      </Radix.List>
      {shown.map(([title, content]) => (
        <Radix.Content key={title} value={slug(title)} className="stack">
          {content}
        </Radix.Content>
      ))}
    </Radix.Root>
  );
}
