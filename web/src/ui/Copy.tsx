import { Copy } from "lucide-react";
import { Button } from "./Button";
import { TextField } from "./Fields";
import { toast } from "./Toasts";

async function copy(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast("Copied");
  } catch {
    toast("The browser would not copy. Select the text and copy it yourself.", "bad");
  }
}

export function CopyButton({ text, what, look = "quiet compact" }: { text: string; what: string; look?: string }) {
  return (
    <Button look={look} icon={Copy} aria-label={`Copy ${what}`} onClick={() => void copy(text)}>
      Copy
    </Button>
  );
}

export function CopyField({ label, value }: { label: string; value: string }) {
  return (
    <div className="copy">
      <TextField label={label} value={value} readOnly mono onFocus={(event) => event.target.select()} />
      <CopyButton text={value} what={label} look="" />
    </div>
  );
}
