import { useEffect, useState } from "react";

let serverAheadMs = 0;

/** Learns the server's clock from a reply's Date header, which is cut to whole seconds. */
export function noteServerTime(header: string | null, now = Date.now()): void {
  const ahead = Date.parse(header ?? "") + 500 - now;
  if (Math.abs(ahead - serverAheadMs) > 1500) serverAheadMs = ahead;
}

/** The server owns every deadline, so a wrong clock on this device must not change what is shown. */
export function secondsUntil(deadline: string, now = Date.now()): number {
  return Math.max(0, Math.ceil((Date.parse(deadline) - now - serverAheadMs) / 1000));
}

export function clockText(seconds: number): string {
  const pad = (value: number) => String(value).padStart(2, "0");
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  return `${hours ? `${hours}:` : ""}${pad(minutes)}:${pad(seconds % 60)}`;
}

export function useSecondsUntil(deadline: string): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return secondsUntil(deadline, now);
}
