import { useEffect } from "react";
import { api, isTransient, type Schemas } from "../../api/client";
import { storage } from "../../lib/storage";

type IntegrityEvent = Schemas["IntegrityEvent"];

const LEAST_BURST = 80;
const REPORT_MS = 5000;

export function browserId(): string {
  const id = storage.read("browser") ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  storage.write("browser", id);
  return id;
}

function listen(note: (event: IntegrityEvent) => void, signal: AbortSignal): void {
  let copiedHere = "";
  const squeezed = (text = "") => text.replaceAll(/\s/g, "");
  const remember = (event: ClipboardEvent) =>
    (copiedHere = squeezed(event.clipboardData?.getData("text/plain") || selectedText()));
  addEventListener("copy", remember, { signal });
  addEventListener("cut", remember, { signal });
  function pasted(event: ClipboardEvent): void {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    // Moving one's own code about, or copying an example, is no signal.
    if (text.length >= LEAST_BURST && squeezed(text) !== copiedHere)
      note({ type: "PASTE_BURST", characters: Math.min(text.length, 10_000_000) });
  }
  addEventListener("paste", pasted, { signal, capture: true });
  // Switching tabs blurs the window too, and should count once.
  const left = () =>
    setTimeout(() => signal.aborted || note({ type: document.hidden ? "TAB_HIDDEN" : "FOCUS_LOSS" }), 300);
  addEventListener("blur", left, { signal });
}

function selectedText(): string {
  const field = document.activeElement;
  return field instanceof HTMLTextAreaElement
    ? field.value.slice(field.selectionStart, field.selectionEnd)
    : String(getSelection());
}

/** Reports large pastes and losses of focus, as the candidate is told. Only counts and lengths leave the browser. */
export function useIntegrity(id: string): () => Promise<void> {
  useEffect(() => {
    const stop = new AbortController();
    listen((event) => void unreported(id).push(event), stop.signal);
    const timer = setInterval(() => void report(id), REPORT_MS);
    return () => {
      stop.abort();
      clearInterval(timer);
    };
  }, [id]);
  return () => report(id);
}

const queues = new Map<string, IntegrityEvent[]>();

function unreported(id: string): IntegrityEvent[] {
  const queue = queues.get(id) ?? [];
  queues.set(id, queue);
  return queue;
}

async function report(id: string): Promise<void> {
  const integrity_events = unreported(id).splice(0, 50);
  if (integrity_events.length === 0) return;
  try {
    await api.post("/api/candidate/code-assessments/{id}/integrity-events", {
      id,
      body: { integrity_events, client_fingerprint: browserId() },
    });
  } catch (error) {
    if (isTransient(error)) unreported(id).unshift(...integrity_events);
  }
}
