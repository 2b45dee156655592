import tokens from "../styles/tokens.css?raw";

export type Theme = "light" | "dark";

/** The colour tokens of one theme, by name without the dashes. */
export function palette(theme: Theme): Record<string, string> {
  const declarations = tokens.matchAll(/--([\w-]+): light-dark\((#\w{6}), (#\w{6})\)/g);
  return Object.fromEntries([...declarations].map(([, name, light, dark]) => [name, theme === "light" ? light : dark]));
}
