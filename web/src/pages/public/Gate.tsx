import type { ReactNode } from "react";
import { TextField } from "../../ui/Fields";

/** The one card of a page on the way in. */
export function Gate({ title, below, children }: { title: string; below?: ReactNode; children: ReactNode }) {
  return (
    <div className="gate">
      <title>{`${title} · assay`}</title>
      <div className="card">
        <h1>{title}</h1>
        {children}
      </div>
      {below && <p className="muted small">{below}</p>}
    </div>
  );
}

export function EmailField() {
  return <TextField label="Email" name="email" type="email" autoComplete="username" required maxLength={254} />;
}

export function NameField({ name }: { name?: string | null }) {
  return (
    <TextField label="Your name" name="name" autoComplete="name" required maxLength={200} defaultValue={name ?? ""} />
  );
}

export function NewPasswordField({ label = "Password" }: { label?: string }) {
  return (
    <TextField
      label={label}
      name="password"
      type="password"
      autoComplete="new-password"
      required
      minLength={10}
      hint="At least 10 characters."
    />
  );
}
