import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "./Button";
import { Notice } from "./States";
import { toast } from "./Toasts";

/** A submitted form's fields, by name. */
export class Values {
  constructor(private readonly data: FormData) {}
  /** Exactly as typed: for passwords, code and test data. */
  raw = (name: string): string => String(this.data.get(name) ?? "");
  text = <T extends string = string>(name: string): T => this.raw(name).trim() as T;
  optional = <T extends string = string>(name: string): T | undefined => this.text<T>(name) || undefined;
  number = (name: string): number | undefined => (this.text(name) ? Number(this.text(name)) : undefined);
  time = (name: string): string | undefined => (this.text(name) ? new Date(this.text(name)).toISOString() : undefined);
  checked = (name: string): boolean => this.data.has(name);
  all = <T extends string = string>(name: string): T[] => this.data.getAll(name) as T[];
  file = (name: string): File => this.data.get(name) as File;
}

export interface FormProps<T> {
  action: (values: Values) => Promise<T>;
  submit: string;
  /** Announced when the action has succeeded. */
  done?: string;
  onDone?: (result: T) => unknown;
  danger?: boolean;
  /** Empties the fields after success. */
  resets?: boolean;
  /** Leaves what is on screen as it is, rather than reading it again after success. */
  local?: boolean;
  cancel?: ReactNode;
  children?: ReactNode;
}

export function Form<T>({ action, submit, done, onDone, danger, resets, local, cancel, children }: FormProps<T>) {
  const { mutate, isPending, error } = useMutation({
    mutationFn: (form: HTMLFormElement) => action(new Values(new FormData(form))),
    meta: { local },
    onSuccess(result, form) {
      if (done) toast(done);
      if (resets) form.reset();
      onDone?.(result);
    },
  });
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        // React would pass it on to a form around this one's dialog.
        event.stopPropagation();
        if (!isPending) mutate(event.currentTarget);
      }}
    >
      {children}
      {error && <Notice tone="bad">{error.message}</Notice>}
      <div className={cancel ? "row end" : "row"}>
        {cancel}
        <Button type="submit" look={danger ? "danger" : "primary"} busy={isPending}>
          {submit}
        </Button>
      </div>
    </form>
  );
}
