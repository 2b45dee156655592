type Maybe<T> = T | null | undefined;

export const NONE = "–";

function orNone<T>(format: (value: T) => string): (value: Maybe<T>) => string {
  return (value) => (value == null ? NONE : format(value));
}

export const number = orNone((value: number) => value.toLocaleString("en", { maximumFractionDigits: 1 }));
export const percent = orNone((share: number) => `${number(share * 100)}%`);
export const dollars = orNone((usd: number) => `$${usd.toFixed(usd < 1 ? 4 : 2)}`);
export const memory = orNone((kb: number) => (kb < 1024 ? `${number(kb)} KiB` : `${number(kb / 1024)} MiB`));

export const duration = orNone((ms: number): string => {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${number(ms / 1000)} s`;
  const minutes = Math.round(ms / 60_000);
  if (minutes < 60) return `${minutes} min`;
  return `${Math.floor(minutes / 60)} h${minutes % 60 ? ` ${minutes % 60} min` : ""}`;
});

export const dateTime = orNone((iso: string) =>
  new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
);

const units = [
  ["year", 31_536_000],
  ["month", 2_592_000],
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;
const relative = new Intl.RelativeTimeFormat("en");

export function fromNow(iso: string, now = Date.now()): string {
  const seconds = (Date.parse(iso) - now) / 1000;
  const unit = units.find(([, size]) => Math.abs(seconds) >= size);
  return unit ? relative.format(Math.round(seconds / unit[1]), unit[0]) : "just now";
}

export function count(amount: number, noun: string): string {
  return `${number(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** WRONG_ANSWER and starter-code-only, as a person would write them. */
export function words(name: string): string {
  const text = name.replaceAll(/[_.-]+/g, " ").toLowerCase();
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The server's messages are lower-case phrases. One that opens with a name, such as a path, keeps its case. */
export function sentence(message: string): string {
  return message.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
}
