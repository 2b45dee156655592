import { createStore, useStore } from "../lib/store";
import type { Tone } from "./Stamp";
import { Notice } from "./States";

const toasts = createStore<{ id: number; text: string; tone: Tone }[]>([]);
let lastId = 0;

export function toast(text: string, tone: Tone = "good"): void {
  const id = ++lastId;
  toasts.set([...toasts.get().slice(-2), { id, text, tone }]);
  setTimeout(() => toasts.set(toasts.get().filter((shown) => shown.id !== id)), tone === "bad" ? 10_000 : 4000);
}

export function Toasts() {
  return (
    <div className="toasts" aria-live="polite">
      {useStore(toasts).map(({ id, text, tone }) => (
        <Notice key={id} tone={tone}>
          {text}
        </Notice>
      ))}
    </div>
  );
}
