interface Props {
  title: string;
  text: string | null | undefined;
  /** Whether an empty text is worth showing as such. */
  always?: boolean;
}

/** What a program read or wrote. */
export function Output({ title, text, always }: Props) {
  if (text == null || (!text && !always)) return null;
  return (
    <div className="panel">
      <div className="panel-head">{title}</div>
      <pre className="output" tabIndex={0} role="group" aria-label={title}>
        {text || <span className="muted">(nothing)</span>}
      </pre>
    </div>
  );
}
