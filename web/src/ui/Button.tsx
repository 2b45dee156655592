import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Link } from "react-router";

interface Looks {
  /** Any of primary, danger, quiet, compact and large. */
  look?: string;
  icon?: LucideIcon;
}

export type ButtonProps = ComponentProps<"button"> & Looks & { busy?: boolean };

/** A busy button ignores presses but stays enabled, so that it keeps the keyboard's focus. */
export function Button({ look = "", icon: Icon, busy, children, onClick, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      className={`button ${look}`}
      aria-disabled={busy}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <LoaderCircle className="spinning" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string }) {
  return <Button look="quiet icon" aria-label={label} title={label} {...rest} />;
}

export function LinkButton({ look = "", icon: Icon, children, to }: Looks & { to: string; children: string }) {
  return (
    <Link className={`button ${look}`} to={to}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}
