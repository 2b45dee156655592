import { keepPreviousData, MutationCache, QueryClient, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import { api, type Arguments, isTransient, type Options, type PathOf, type Reply } from "./client";

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    queries: {
      retry: (failures, error) => failures < 2 && isTransient(error),
      networkMode: "always",
      refetchOnReconnect: true,
    },
    mutations: { networkMode: "always" },
  },
  // Whatever is on screen is read again after any change or refusal, so no page has to know what a change touches.
  mutationCache: new MutationCache({
    onSettled(_result, _error, _variables, _context, { meta }) {
      if (!meta?.local) void queryClient.invalidateQueries();
    },
  }),
});

type Get = PathOf<"get">;

interface Settings<Data> {
  enabled?: boolean;
  /** Milliseconds until the next reading, or false for none. */
  poll?: (data: Data) => number | false;
}

const get = api.get as (path: Get, options: object) => Promise<unknown>;

export function useGet<P extends Get>(
  path: P,
  ...[options, settings]: [...Arguments<"get", P>, Settings<Reply<"get", P>>?]
) {
  const { enabled, poll } = (settings ?? {}) as Settings<Reply<"get", P>>;
  return useQuery({
    queryKey: [path, options],
    queryFn: ({ signal }) => get(path, { ...options, signal }) as Promise<Reply<"get", P>>,
    enabled,
    refetchInterval: ({ state }) => (state.data !== undefined && poll ? poll(state.data) : false),
  });
}

export type Item<P extends Get> = Reply<"get", P> extends { items: (infer One)[] } ? One : never;

/** A list that the server gives a page at a time. */
export function useList<P extends Get>(
  path: P,
  options?: Options<"get", P>,
  { enabled, poll }: Settings<Item<P>[]> = {},
) {
  type Page = { items: Item<P>[]; next_cursor?: string | null };
  const itemsOf = (data: { pages: Page[] }) => data.pages.flatMap((page) => page.items);
  return useInfiniteQuery({
    queryKey: [path, options, "pages"],
    queryFn: ({ pageParam: cursor, signal }) =>
      get(path, { ...options, query: { ...options?.query, cursor }, signal }) as Promise<Page>,
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    select: itemsOf,
    placeholderData: keepPreviousData,
    enabled,
    refetchInterval: ({ state }) => (state.data && poll ? poll(itemsOf(state.data)) : false),
  });
}

/** Every page of a list, fetched one after another. */
export function useWholeList<P extends Get>(...given: Parameters<typeof useList<P>>) {
  const list = useList(...given);
  const { hasNextPage, isFetching, isError, fetchNextPage } = list;
  useEffect(() => {
    if (hasNextPage && !isFetching && !isError) void fetchNextPage();
  }, [hasNextPage, isFetching, isError, fetchNextPage]);
  return list;
}

type Streamed = { [P in Get]: `${P}/events` extends Get ? P : never }[Get];

/** A thing that is kept fresh by its stream of events for as long as it can change. */
export function useLive<P extends Streamed>(path: P, id: string, canChange: (now: Reply<"get", P>) => boolean) {
  type Snapshot = Reply<"get", P>;
  const queryKey = [path, { id }];
  const query = useQuery({
    queryKey,
    queryFn: ({ signal }) => get(path, { id, signal }) as Promise<Snapshot>,

    // Never from the cache: a page may start its editor from the first snapshot.
    gcTime: 0,
    // A browser gives up on a stream that is refused, and a proxy may hold one back.
    refetchInterval: ({ state }) => state.data !== undefined && canChange(state.data as Snapshot) && 15_000,
  });
  const address =
    query.data !== undefined && canChange(query.data) && `${path.replace("{id}", encodeURIComponent(id))}/events`;
  useEvents<Snapshot>(address, (snapshot) => {
    // A reading that is on its way may be older than this.
    void queryClient.cancelQueries({ queryKey, exact: true }, { revert: false, silent: true });
    queryClient.setQueryData<unknown>(queryKey, snapshot);
    // What is shown beside a thing that has ended, such as a leaderboard, gets its last reading.
    if (!canChange(snapshot)) void queryClient.invalidateQueries();
  });
  return query;
}

/** Follows a stream of server-sent snapshots for as long as an address is given. The browser reconnects by itself. */
function useEvents<Snapshot>(address: string | false, onSnapshot: (snapshot: Snapshot) => void): void {
  const receive = useEffectEvent(onSnapshot);
  useEffect(() => {
    if (!address) return;
    const source = new EventSource(address);
    source.addEventListener("message", (event: MessageEvent<string>) => receive(JSON.parse(event.data) as Snapshot));
    return () => source.close();
  }, [address]);
}
