interface Props {
  title: string;
  text: string | null | undefined;
  /** Whether an empty text is worth showing as such. */
  always?: boolean;
}

/** What a program read or wrote. */
export function Output({ title, text, always }: Props) {
  if (text == null || (!text && !always)) return null;
  // Only what can scroll is a stop for the Tab key.
  const mayScroll = text.length / 20 + text.split("\n", 20).length > 14;
  return (
    <div className="panel">
      <div className="panel-head">{title}</div>
      <pre className="output" tabIndex={mayScroll ? 0 : undefined} role="group" aria-label={title}>
        {text || <span className="muted">(nothing)</span>}
      </pre>
    </div>
  );
}
