import { api, ApiError, isTransient, type Schemas } from "../../api/client";
import { Autosave } from "../../lib/autosave";
import { storage } from "../../lib/storage";

export interface Draft {
  language: string;
  code: string;
}

/** A draft that the server lacks, as this device keeps it. */
interface Unsent {
  draft: Draft;
  revision: number;
  sent: string[];
}

const unsentKey = (id: string): string => `work:${id}:unsent`;

export const forgetWork = (id = ""): void => storage.removeAll(`work:${id}`);

/** One assessment's draft, kept on the server and, until it is there, on this device. */
export class DraftKeeper {
  readonly initial: Draft | null;
  readonly autosave: Autosave<Draft>;
  private revision: number;
  /** The last few texts that were sent from here, whether or not a reply came. */
  private sent: string[];
  private unsent: Draft | null;

  constructor(
    private readonly id: string,
    stored: Schemas["AssessmentDraft"] | null,
  ) {
    const kept = storage.readJson<Unsent>(unsentKey(id));
    this.unsent = kept?.draft ?? null;
    this.initial = this.unsent ?? (stored && { language: stored.language, code: stored.code });
    this.revision = kept?.revision ?? stored?.revision ?? 0;
    this.sent = kept?.sent ?? [];
    this.autosave = new Autosave({ send: (draft) => this.send(draft), keep: (draft) => this.keep(draft), isTransient });
  }

  /** Sends what was left unsent by a reload. */
  resume(): void {
    if (this.unsent) this.autosave.change(this.unsent);
  }

  /** Settles a conflict with another tab in favour of this one. */
  async overwrite(): Promise<void> {
    this.revision = (await this.stored())?.revision ?? 0;
    await this.autosave.flush();
  }

  private keep(draft: Draft | null): void {
    this.unsent = draft;
    storage.write(
      unsentKey(this.id),
      draft && JSON.stringify({ draft, revision: this.revision, sent: this.sent } satisfies Unsent),
    );
  }

  private async stored() {
    return (await api.get("/api/candidate/code-assessments/{id}", { id: this.id })).draft;
  }

  private async put(draft: Draft): Promise<void> {
    const saved = await api.put("/api/candidate/code-assessments/{id}/draft", {
      id: this.id,
      body: { ...draft, revision: this.revision },
    });
    this.revision = saved.revision;
  }

  private async send(draft: Draft): Promise<void> {
    this.sent = [...new Set([draft.code, ...this.sent])].slice(0, 8);
    this.keep(this.unsent);
    try {
      await this.put(draft);
    } catch (error) {
      const stored = error instanceof ApiError && error.status === 409 && (await this.stored());
      // A newer revision that holds our own text is a save whose reply was lost, not another tab's work.
      if (!stored || !this.sent.includes(stored.code)) throw error;
      this.revision = stored.revision;
      await this.put(draft);
    }
  }
}
