import type { Theme } from "./palette";
import { storage } from "./storage";
import { createStore } from "./store";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const systemTheme = (): Theme => (prefersDark.matches ? "dark" : "light");

export const themeStore = createStore<Theme>(systemTheme());

function apply(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  themeStore.set(theme);
}

function applyPreferred(): void {
  const chosen = storage.read("theme");
  apply(chosen === "light" || chosen === "dark" ? chosen : systemTheme());
}

/** Choosing the system's own theme goes back to following the system. */
export function chooseTheme(theme: Theme): void {
  storage.write("theme", theme === systemTheme() ? null : theme);
  apply(theme);
}

prefersDark.addEventListener("change", applyPreferred);
applyPreferred();
