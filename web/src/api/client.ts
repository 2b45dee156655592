import createClient from "openapi-fetch";
import { noteServerTime } from "../lib/countdown";
import { sentence } from "../lib/format";
import { createStore } from "../lib/store";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

type Method = "get" | "post" | "put" | "patch" | "delete";
export type PathOf<M extends Method> = {
  [P in keyof paths]: paths[P] extends Record<M, object> ? P : never;
}[keyof paths];

type Json<T> = T extends { content: { "application/json": infer Value } } ? Value : never;
type Responses<Operation> = Operation extends { responses: infer All } ? All[keyof All & (200 | 201 | 202)] : never;

export type Reply<M extends Method, P extends keyof paths> = Json<Responses<paths[P][M]>>;
export type Body<M extends Method, P extends keyof paths> = paths[P][M] extends { requestBody?: infer Given }
  ? Json<NonNullable<Given>>
  : never;
export type Query<P extends keyof paths, M extends Method = "get"> = paths[P][M] extends {
  parameters: { query?: infer Given };
}
  ? NonNullable<Given>
  : never;

type PathValues<P> = P extends `${string}{${infer Name}}${infer Rest}`
  ? Record<Name, string | number> & PathValues<Rest>
  : unknown;

/** The values of the path's placeholders by name, and the query and body. */
export type Options<M extends Method, P extends keyof paths> = PathValues<P> & {
  query?: Query<P, M>;
  body?: Body<M, P>;
  file?: Blob;
  signal?: AbortSignal;
};
export type Arguments<M extends Method, P extends keyof paths> = P extends `${string}{${string}`
  ? [Options<M, P>]
  : [Options<M, P>?];

export class ApiError extends Error {
  /** The status is 0 when no reply came. */
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function isTransient(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status === 429 || error.status >= 500);
}

export const csrfToken = createStore("");
/** Counts replies of 401, so that the session can check whether it has ended. */
export const refusals = createStore(0);

// Callers are held to the document by the types above, so the client beneath them takes any path.
type Untyped = (
  method: Method,
  path: string,
  init: object,
) => Promise<{ data?: unknown; error?: unknown; response: Response }>;
const send = createClient<paths>().request as unknown as Untyped;

interface AnyOptions {
  query?: unknown;
  body?: unknown;
  file?: Blob;
  signal?: AbortSignal;
}

async function request(
  method: Method,
  path: string,
  { query, body, file, signal, ...values }: AnyOptions = {},
  parseAs = "json",
) {
  const headers = {
    "X-CSRF-Token": (method !== "get" && csrfToken.get()) || undefined,
    ...(file && { "Content-Type": "application/octet-stream" }),
  };
  const content = file ? { body: file, bodySerializer: () => file } : { body };
  const { data, error, response } = await send(method, path, {
    params: { path: values, query },
    headers,
    signal,
    parseAs,
    ...content,
  }).catch(() => {
    throw new ApiError(0, "The server cannot be reached. Check your connection.");
  });
  noteServerTime(response.headers.get("Date"));
  if (response.ok) return data;
  if (response.status === 401 && !path.startsWith("/api/auth/")) refusals.set(refusals.get() + 1);
  const problem = error as { detail?: string; title?: string } | undefined;
  throw new ApiError(
    response.status,
    sentence(problem?.detail ?? problem?.title ?? `The server answered ${response.status}.`),
  );
}

function caller<M extends Method>(method: M) {
  return <P extends PathOf<M>>(path: P, ...[options]: Arguments<M, P>) =>
    request(method, path, options) as Promise<Reply<M, P>>;
}

/** Each call gives the reply's JSON, or throws an ApiError with a message fit to show. */
export const api = {
  get: caller("get"),
  post: caller("post"),
  put: caller("put"),
  patch: caller("patch"),
  delete: caller("delete"),
  blob: <P extends PathOf<"get">>(path: P, ...[options]: Arguments<"get", P>) =>
    request("get", path, options, "blob").then((data) => (data ?? new Blob()) as Blob),
};
