import * as Dialog from "@radix-ui/react-dialog";
import { LogOut, Menu, X } from "lucide-react";
import { useState } from "react";
import { Link, Outlet, useLocation } from "react-router";
import { signOut, useAbout, type User } from "../api/session";
import { ActionButton } from "../ui/ActionButton";
import { IconButton } from "../ui/Button";
import { Notice } from "../ui/States";
import { Logo, ThemeButton } from "./Brand";
import { currentLink, navigation } from "./navigation";

function Navigation({ user, onFollow }: { user: User; onFollow?: () => void }) {
  const current = currentLink(useLocation().pathname);
  return (
    <>
      <nav className="navigation" aria-label="Main">
        {navigation
          .filter((group) => group.roles.includes(user.role))
          .map(({ title, links }) => (
            <div key={title}>
              <p className="eyebrow">{title}</p>
              {links.map(([label, to, Icon]) => (
                <Link key={to} to={to} aria-current={to === current ? "page" : undefined} onClick={onFollow}>
                  <Icon />
                  {label}
                </Link>
              ))}
            </div>
          ))}
      </nav>
      <div className="whoami">
        <div>
          <p>
            <strong>{user.name}</strong>
          </p>
          <p className="muted">{user.organisation_name}</p>
        </div>
        <ThemeButton />
        <ActionButton look="quiet icon" icon={LogOut} aria-label="Sign out" title="Sign out" action={signOut} />
      </div>
    </>
  );
}

function Drawer({ user }: { user: User }) {
  const [open, setOpen] = useState(false);
  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <Dialog.Trigger asChild>
        <IconButton icon={Menu} label="Menu" />
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className="overlay" />
        <Dialog.Content className="drawer stone" aria-describedby={undefined}>
          <Dialog.Title className="unseen">Menu</Dialog.Title>
          <div className="row end">
            <Dialog.Close asChild>
              <IconButton icon={X} label="Close" />
            </Dialog.Close>
          </div>
          <Navigation user={user} onFollow={() => setOpen(false)} />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

export default function AppShell({ user }: { user: User }) {
  const about = useAbout();
  return (
    <div className="shell">
      <header className="topbar stone">
        <Logo />
        <Drawer user={user} />
      </header>
      <aside className="sidebar stone">
        <Logo />
        <Navigation user={user} />
      </aside>
      <main tabIndex={-1}>
        {about?.is_unsafe && (
          <Notice tone="warn">
            This server runs code with no sandbox. Its results are previews, never final scores.
          </Notice>
        )}
        <Outlet />
      </main>
    </div>
  );
}
