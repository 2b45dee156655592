import { Lock } from "lucide-react";
import { lazy, Suspense } from "react";
import { Navigate, Outlet, useLocation } from "react-router";
import { homes, type Role, useSession, useUser } from "../api/session";
import { LinkButton } from "../ui/Button";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/States";
import { Logo, ThemeButton } from "./Brand";

const AppShell = lazy(() => import("./AppShell"));

export function PublicLayout() {
  return (
    <>
      <header className="topbar stone">
        <Logo />
        <nav className="row" aria-label="Site">
          <LinkButton look="quiet optional" to="/docs">
            API reference
          </LinkButton>
          <ThemeButton />
          <LinkButton to="/login">Sign in</LinkButton>
        </nav>
      </header>
      <main tabIndex={-1}>
        <Outlet />
      </main>
    </>
  );
}

/** For pages that anyone may read: within the app for those who are signed in. */
export function EitherLayout() {
  const { data: user, isPending } = useSession();
  if (isPending) return null;
  return user ? (
    <Suspense>
      <AppShell user={user} />
    </Suspense>
  ) : (
    <PublicLayout />
  );
}

export function SignedInLayout() {
  const session = useSession();
  const { pathname, search } = useLocation();
  if (session.isPending) return null;
  return (
    <Loaded query={session}>
      {(user) =>
        user ? (
          <Suspense>
            <AppShell user={user} />
          </Suspense>
        ) : (
          <Navigate replace to="/login" state={{ from: pathname + search }} />
        )
      }
    </Loaded>
  );
}

/** Sends those who are signed in to where they were going, or to their role's first page. */
export function SignedOutOnly() {
  const { data: user, isPending } = useSession();
  const from = (useLocation().state as { from?: string } | null)?.from;
  if (isPending) return null;
  return user ? <Navigate replace to={from ?? homes[user.role]} /> : <Outlet />;
}

/** The server enforces roles. This only spares others a page of refusals. */
export function RolesOnly({ roles }: { roles: Role[] }) {
  const { role } = useUser();
  if (roles.includes(role)) return <Outlet />;
  return (
    <Page title="Not for this account">
      <Empty
        icon={Lock}
        title={`This page is not open to the ${role} role`}
        action={<LinkButton to={homes[role]}>Go to your start page</LinkButton>}
      />
    </Page>
  );
}
