import { createStore } from "./store";

export type SaveState = "saved" | "saving" | "offline" | "refused";

export interface AutosaveOptions<T> {
  send: (value: T) => Promise<unknown>;
  /** Keeps a copy on this device of what the server lacks; null once it lacks nothing. */
  keep: (value: T | null) => void;
  /** Whether sending again could help. */
  isTransient: (error: unknown) => boolean;
}

const DELAY_MS = 1500;
const LONGEST_RETRY_MS = 15_000;

/** Sends the newest value, one request at a time, until the server has it. Steady typing does not put that off. */
export class Autosave<T> {
  readonly state = createStore<SaveState>("saved");
  /** Why the server last said no. */
  refusal = "";
  private unsent: { value: T } | null = null;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private sending: Promise<void> = Promise.resolve();
  private failures = 0;

  constructor(private readonly options: AutosaveOptions<T>) {}

  change(value: T): void {
    this.unsent = { value };
    this.options.keep(value);
    if (this.failures === 0) this.state.set("saving");
    this.schedule(DELAY_MS);
  }

  /** Sends now what is unsent. It never rejects: the state tells how it went. */
  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.sending = this.sending.then(() => this.sendUnsent());
    return this.sending;
  }

  private schedule(delay: number): void {
    this.timer ??= setTimeout(() => void this.flush(), delay);
  }

  private async sendUnsent(): Promise<void> {
    const sent = this.unsent;
    if (!sent) return;
    try {
      await this.options.send(sent.value);
    } catch (error) {
      const transient = this.options.isTransient(error);
      this.refusal = error instanceof Error ? error.message : "";
      this.state.set(transient ? "offline" : "refused");
      if (transient) this.schedule(Math.min(DELAY_MS * 2 ** this.failures++, LONGEST_RETRY_MS));
      return;
    }
    this.failures = 0;
    if (this.unsent !== sent) return this.state.set("saving");
    this.unsent = null;
    this.options.keep(null);
    this.state.set("saved");
  }
}
