import { useEffect, useEffectEvent, useState } from "react";
import { useParam } from "../lib/address";
import { words } from "../lib/format";
import { type Option, Select, TextField } from "./Fields";

/** A search box whose text reaches the address once typing pauses. */
export function SearchFilter({ name, label }: { name: string; label: string }) {
  const [applied, apply] = useParam(name);
  const [typed, setTyped] = useState<string | null>(null);
  if (typed === applied) setTyped(null);
  const commit = useEffectEvent(apply);
  useEffect(() => {
    if (typed === null) return;
    const timer = setTimeout(() => commit(typed), 250);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <TextField
      bare
      type="search"
      label={label}
      placeholder={label}
      value={typed ?? applied}
      onChange={(event) => setTyped(event.target.value)}
    />
  );
}

export function SelectFilter({
  name,
  label,
  options,
  unset = `Any ${label.toLowerCase()}`,
}: {
  name: string;
  label: string;
  options: readonly Option[];
  unset?: string;
}) {
  const [value, setValue] = useParam(name);
  const any = { value: "", label: unset };
  return (
    <Select
      bare
      label={label}
      options={[any, ...options]}
      value={value}
      onChange={(event) => setValue(event.target.value)}
    />
  );
}

export const wordOptions = (names: readonly string[]): Option[] =>
  names.map((value) => ({ value, label: words(value) }));
