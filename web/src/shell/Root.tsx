import { CircleAlert, Compass } from "lucide-react";
import { useEffect, useRef } from "react";
import { Outlet, ScrollRestoration, useLocation } from "react-router";
import { Button, LinkButton } from "../ui/Button";
import { Page } from "../ui/Page";
import { Empty } from "../ui/States";
import { Toasts } from "../ui/Toasts";

const focusMain = (): void => document.querySelector("main")?.focus({ preventScroll: true });

export function Root() {
  const { pathname } = useLocation();
  const shown = useRef(pathname);
  // A new page starts the keyboard and screen readers at its content.
  useEffect(() => {
    if (shown.current !== pathname) focusMain();
    shown.current = pathname;
  }, [pathname]);
  return (
    <>
      <Button look="primary skip" onClick={focusMain}>
        Skip to content
      </Button>
      <Outlet />
      <Toasts />
      <ScrollRestoration />
    </>
  );
}

export function NotFoundPage() {
  return (
    <Page title="Not found">
      <Empty
        icon={Compass}
        title="There is no page at this address"
        action={<LinkButton to="/">Go to the start</LinkButton>}
      />
    </Page>
  );
}

export function CrashPage() {
  return (
    <Page title="Something went wrong">
      <Empty
        icon={CircleAlert}
        title="This page could not be shown"
        action={<Button onClick={() => location.reload()}>Reload</Button>}
      >
        The connection may have dropped, or the server may have been upgraded. Saved work is safe.
      </Empty>
    </Page>
  );
}
