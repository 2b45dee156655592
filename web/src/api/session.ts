import { queryOptions, useQuery } from "@tanstack/react-query";
import { api, csrfToken, refusals, type Schemas } from "./client";
import { queryClient, useGet } from "./queries";

export type User = Schemas["User"];
export type Role = Schemas["Role"];

export const ROLES: Role[] = ["member", "candidate", "employer", "admin"];

export const homes: Record<Role, string> = {
  member: "/challenges",
  candidate: "/candidate/assessments",
  employer: "/employer",
  admin: "/admin",
};

const session = queryOptions({
  queryKey: ["session"],
  async queryFn() {
    const { user, csrf_token } = await api.get("/api/auth/me");
    csrfToken.set(csrf_token ?? "");
    return user;
  },
});

refusals.subscribe(() => void queryClient.invalidateQueries(session));

/** Its data is null when nobody is signed in. */
export const useSession = () => useQuery(session);

/** For pages behind the sign-in. */
export function useUser(): User {
  const user = useQuery({ ...session, refetchOnMount: false }).data;
  if (!user) throw new Error("This page needs a signed-in user.");
  return user;
}

export const useAbout = () => useGet("/api/about").data;

export function beginSession({ user, csrf_token }: Schemas["Session"]): void {
  csrfToken.set(csrf_token);
  // Nothing that was read as someone else may be shown again.
  queryClient.removeQueries({ type: "inactive" });
  queryClient.setQueryData(session.queryKey, user);
}

export async function signOut(): Promise<void> {
  await api.post("/api/auth/logout");
  // A fresh load forgets everything that this page holds.
  location.assign("/login");
  await new Promise(() => {});
}
