import { useEffect } from "react";
import { useBlocker } from "react-router";

/** Asks before unsaved work is left. A navigation whose state is "saved" passes. */
export function useLeaveWarning(unsaved: boolean): void {
  useBlocker(
    ({ currentLocation: from, nextLocation: to }) =>
      unsaved &&
      from.pathname !== to.pathname &&
      to.state !== "saved" &&
      !confirm("Leave without saving your changes?"),
  );
  useEffect(() => {
    if (!unsaved) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [unsaved]);
}
