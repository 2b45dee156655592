import { type ComponentProps, type ReactNode, useId } from "react";

interface Labelled {
  label: string;
  hint?: ReactNode;
  /** Keeps the label for screen readers alone. */
  bare?: boolean;
  mono?: boolean;
}

export type Option = string | { value: string; label: string };

function useField<Props extends Labelled>({ label, hint, bare, mono, ...rest }: Props) {
  const id = useId();
  const control = {
    id,
    className: mono ? "input mono" : "input",
    "aria-describedby": hint ? `${id}-hint` : undefined,
    ...rest,
  };
  const frame = (element: ReactNode) => (
    <div className="field">
      <label htmlFor={id} className={bare ? "unseen" : undefined}>
        {label}
      </label>
      {element}
      {hint && (
        <p id={`${id}-hint`} className="muted small">
          {hint}
        </p>
      )}
    </div>
  );
  return { control, frame };
}

export function TextField(props: Labelled & ComponentProps<"input">) {
  const { control, frame } = useField(props);
  return frame(<input {...control} />);
}

export function TextArea(props: Labelled & ComponentProps<"textarea">) {
  const { control, frame } = useField(props);
  return frame(<textarea rows={3} spellCheck={!props.mono} {...control} />);
}

export function Select({ options, ...props }: Labelled & ComponentProps<"select"> & { options: readonly Option[] }) {
  const { control, frame } = useField(props);
  const pairs = options.map((option) => (typeof option === "string" ? { value: option, label: option } : option));
  return frame(
    <select {...control}>
      {pairs.map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>,
  );
}

export function Check({ label, hint, ...rest }: Pick<Labelled, "label" | "hint"> & ComponentProps<"input">) {
  return (
    <label className="check">
      <input type="checkbox" {...rest} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

export function Choices({ legend, long, children }: { legend: string; long?: boolean; children: ReactNode }) {
  return (
    <fieldset>
      <legend>{legend}</legend>
      <div className={long ? "choices long" : "choices"}>{children}</div>
    </fieldset>
  );
}
