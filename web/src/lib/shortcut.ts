import { useEffect, useEffectEvent } from "react";

export const MODIFIER = navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl";

/** Acts on Ctrl or Command with a key, such as "s" or "Shift+Enter", unless a dialog is open. */
export function useShortcut(keys: string, action: () => unknown): void {
  const act = useEffectEvent(action);
  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const pressed = `${event.shiftKey ? "Shift+" : ""}${event.key}`;
      if (!(event.ctrlKey || event.metaKey) || pressed !== keys || document.querySelector("[role=dialog]")) return;
      event.preventDefault();
      act();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [keys]);
}
