import { useParams, useSearchParams } from "react-router";

/** A piece of view state that lives in the address, so that it survives a reload and can be sent to someone. */
export function useParam(name: string, fallback = ""): [string, (value: string) => void] {
  const [params, setParams] = useSearchParams();
  function set(value: string): void {
    const next = new URLSearchParams(location.search);
    if (value === fallback) next.delete(name);
    else next.set(name, value);
    setParams(next, { replace: true, preventScrollReset: true });
  }
  return [params.get(name) ?? fallback, set];
}

/** The named parameters that are set, as the query of a list. */
export function useFilters<Query>(...names: (keyof Query & string)[]): Query {
  const [params] = useSearchParams();
  return Object.fromEntries(names.flatMap((name) => (params.get(name) ? [[name, params.get(name)]] : []))) as Query;
}

export const useRouteId = (): string => useParams().id ?? "";
