import { useUser } from "../../api/session";

/** Admins and employers author assessment challenges alike, each under their own prefix. */
export function useArea(): "admin" | "employer" {
  return useUser().role === "admin" ? "admin" : "employer";
}
